// Sends the commands of Grok and its subagents through the sandbox's shell. GROK_SHELL names a wrapper script.
import { posix } from 'node:path';
import * as z from 'zod';
import { shellWord } from '../../../text/shell-word.ts';
import type { Launch } from '../../provider.ts';
import type { Link } from './dialect.ts';

/** Grok uses GROK_SHELL only if its file name is the same as that of SHELL. */
const scriptName = 'shell/bash';
const loginShell = '/bin/bash';
const probe = 'seatmux-probe';
/**
 * The command with which Grok captures the login shell's variables. Inside the sandbox it would capture the sandbox's.
 */
const loginCapture = String.raw`source "$HOME/.bashrc" 2>/dev/null; printf '\x01%s\x01' "$PATH"; command env -0 2>/dev/null; printf '\x01'`;

const terminalSchema = z.object({ result: z.object({ terminalId: z.string() }) });
const exitSchema = z.object({ result: z.object({ exitCode: z.literal(0) }) });

/** The command is the last argument, or the end of it. What Grok puts before it only defines aliases and functions. */
export function shellLaunch(shell: string, filesFolder: string): Required<Omit<Launch, 'args'>> {
  const script = `#!/bin/sh
case "$*" in
  ${shellWord(`-c ${probe}`)}) [ "$SHELL" = ${loginShell} ]; exit ;;
  ${shellWord(`-lc ${loginCapture}`)}) exec ${loginShell} "$@" ;;
  -lc*) exit 1 ;;
esac
for command; do :; done
[ $# -gt 2 ] || command=\${command#*__grok_shadow_grep=1; }
exec ${shellWord(shell)} -O extglob -c "$command" 2>&1 3<&-
`;
  return {
    env: { SHELL: loginShell, GROK_SHELL: posix.join(filesFolder, scriptName) },
    files: { [scriptName]: script },
  };
}

/** Only the wrapper script recognises the probe command, so the probe fails if Grok has chosen another shell. */
export async function checkShell(request: Link['request']): Promise<void> {
  try {
    const terminal = terminalSchema.parse(await request('_x.ai/terminal/create', { command: probe })).result;
    exitSchema.parse(await request('_x.ai/terminal/wait_for_exit', terminal));
  } catch {
    throw new Error(
      "Grok does not use seatmux's shell, so its commands would run outside the sandbox. " +
        'Take SHELL and GROK_SHELL out of `providers.grok.env`, or update Grok.',
    );
  }
}
