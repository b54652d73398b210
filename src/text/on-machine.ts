/** A provider's name as it is shown for work on another machine: `codex@big`. */
export function onMachine(name: string, { machine }: { machine?: string }): string {
  return machine === undefined ? name : `${name}@${machine}`;
}

/** A path as `scp` writes it: `big:/srv/shop`. */
export function pathOn(path: string, { machine }: { machine?: string }): string {
  return machine === undefined ? path : `${machine}:${path}`;
}

/** The reverse of `onMachine`. */
export function splitName(typed: string): { name: string; machine?: string } {
  const [, name = typed, machine] = /^([^@]+)@(.+)$/.exec(typed) ?? [];
  return { name, machine: machine?.toLowerCase() };
}

/** The reverse of `pathOn`. */
export function splitPath(typed: string): { path: string; machine?: string } {
  const [, machine, path = typed] = /^([a-z][\w-]*):([/~].*)$/is.exec(typed) ?? [];
  return { path, machine: machine?.toLowerCase() };
}
