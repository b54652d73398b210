// In the tier `sandbox`, Claude Code's shell is a script that passes everything to the seat's shell. Rewriting each
// command would not be enough: one of the person's hooks can approve or rewrite a call before seatmux sees it.
import { leavesSandbox, type Action } from '../../../protocol/prompt.ts';
import { shellWord } from '../../../text/shell-word.ts';
import type { ToolInput } from './messages.ts';

/** Claude Code accepts a shell only if its file name says which kind of shell it is. */
export const shellFile = 'bash';

const exitMark = 'seatmux-exit:';

/**
 * If Claude Code cannot use the script, it silently falls back to another shell. This prefix then fails the command.
 */
const guard = ': "${SEATMUX_SHELL:?is not set, so Claude Code is not using the sandbox}"; ';

/**
 * Claude Code wraps each command in its own code, to keep `cd` working. But the seat's shell lets a command leave the
 * sandbox only if its text is exactly what was allowed. So that text is passed as octal bytes, which quoting cannot
 * change.
 */
export function shellSource(shell: string): string {
  return `#!/bin/sh
export SEATMUX_SHELL=1 SHELL=${shellWord(shell)}
for text; do :; done
case $text in
  *"eval ': ${exitMark}"*)
    bytes=\${text#*${exitMark}}
    text=$(IFS=-; for byte in \${bytes%%[!0-7-]*}; do printf "\\\\$byte"; done; echo .)
    text=\${text%.}
esac
exec "$SHELL" -c "$text"
`;
}

/** The input with which an allowed call runs. The model and the transcript still see the original input. */
export function inputForShell(input: ToolInput, action: Action): ToolInput {
  if (action.type !== 'command') return input;
  const { command } = action;
  const bytes = (): string => [...Buffer.from(command)].map((byte) => byte.toString(8)).join('-');
  const leaves = action.sandbox === 'outside' || leavesSandbox(command);
  // Without a description, the notification of a background command would quote the rewritten text.
  return { description: command, ...input, command: leaves ? `: ${exitMark}${bytes()}` : guard + command };
}
