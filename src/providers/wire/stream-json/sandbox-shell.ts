// In the tier `sandbox`, Claude Code's shell is a script that hands everything to the seat's shell. Rewriting each
// command would not be enough: a hook of the person's can approve a call, or rewrite it, before seatmux does.
import { leavesSandbox, type Action } from '../../../protocol/prompt.ts';
import { shellWord } from '../../../text/shell-word.ts';
import type { ToolInput } from './messages.ts';

/** Claude Code takes a shell only if its name says which kind it is. */
export const shellFile = 'bash';

const exitMark = 'seatmux-exit:';

/** Where it cannot use the script, Claude Code silently takes another shell. This stops the command there. */
const guard = ': "${SEATMUX_SHELL:?is not set, so Claude Code is not using the sandbox}"; ';

/**
 * Claude Code wraps a command in code of its own, which keeps `cd` working. But the seat's shell lets only the exact
 * text that was allowed leave the sandbox. So that text travels as octal bytes, which no quoting changes.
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

/** The input with which an allowed call runs. The model and the transcript keep the one that the model gave. */
export function inputForShell(input: ToolInput, action: Action): ToolInput {
  if (action.type !== 'command') return input;
  const { command } = action;
  const bytes = (): string => [...Buffer.from(command)].map((byte) => byte.toString(8)).join('-');
  const leaves = action.sandbox === 'outside' || leavesSandbox(command);
  // Without a description, the news of a background command would quote the changed text.
  return { description: command, ...input, command: leaves ? `: ${exitMark}${bytes()}` : guard + command };
}
