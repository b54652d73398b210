// Linux cannot open a socket by name, so `echo x >/dev/stdout` would fail on the socket that a child is given. The
// command writes to a pipe instead, and `cat` forwards that. `cat` runs in the background, so that a process which the
// command leaves behind does not delay the exit code. Descriptor 3 carries that code out of the pipeline. The wrapper
// ignores signals and only the command gets them, so its last output and exit code are never lost.
const script = `trap '' HUP TERM
exec 4>&1
code=$({
  { (trap - HUP TERM; exec /bin/sh -c "$1" 2>&1 </dev/null 3>&- 4>&-); echo $? >&3; } |
    { command -p cat <&5 >&4 & } 5<&0 3>&-
} 3>&1)
exit "\${code:-1}"`;

/** The arguments for `Machine.spawn` that run a line of shell with no input, and with stderr joined to stdout. */
export function shellCommand(name: string, line: string): string[] {
  return ['/bin/sh', '-c', script, name, line];
}
