import { launchesOf, type Launch } from './shell/launches.ts';
import { scriptReader } from './shell/read-script.ts';
import type { Script } from './shell/script.ts';

// Only full system paths match, because a model may choose the shell too.
const systemShell = /^(?:\/usr|\/usr\/local|\/opt\/homebrew)?\/bin\/(?:ba|z|da)?sh$/;

/** A command as a CLI sends it, parsed once for all the rules. */
export interface CommandLine {
  /** Without the `/bin/bash -lc '…'` that some CLIs put around every command. */
  source: string;
  script: Script;
  launches(): Launch[];
}

export async function readCommandLine(command: string): Promise<CommandLine> {
  const read = await scriptReader();
  const outer = read(command);
  const inner = wrappedIn(outer, command);
  const [source, script] = inner === undefined ? [command, outer] : [inner, read(inner)];
  return { source: source.trim(), script, launches: () => launchesOf(script, source, read) };
}

/** Returns the script inside `/bin/sh -c '…'`. Undefined unless a system shell gets one script and nothing else. */
function wrappedIn({ commands: [first], doubt, unreadable }: Script, command: string): string | undefined {
  if (!first || doubt || unreadable) return undefined;
  const [shell = '', flag = '', script] = first.words.map(({ value }) => value);
  const isAll = first.words.length === 3 && first.words.map(({ source }) => source).join(' ') === command.trim();
  return isAll && systemShell.test(shell) && /^-l?c$/.test(flag) && !/^[-+]/.test(script ?? '') ? script : undefined;
}
