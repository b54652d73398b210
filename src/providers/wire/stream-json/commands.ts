// Which of Claude Code's slash commands a task may run. The tier still applies to whatever a command does: seatmux's
// ask rules override a command's `allowed-tools`, and make Claude Code refuse a command's inline shell.
import { commandsSchema } from './messages.ts';

/** Built-in commands that only summarise, report, or give the model a prompt. */
const runnable = new Set(
  'compact context usage cost recap init review code-review security-review simplify verify run'.split(' '),
);

/**
 * Other built-in commands, which Claude Code does not list without a screen,
 * or an older release does not mark `builtin`.
 */
const reserved = new Set(
  `add-dir allowed-tools branch btw bug clear config continue copy diff effort exit export feedback fork goal help hooks
  ide keybindings login logout loop memory model permissions plan plugin plugins quit remote-control resume rewind
  sandbox schedule skills status statusline tasks terminal-setup theme upgrade vim`.split(/\s+/),
);

/** `listing` is Claude Code's reply to `initialize`. */
export function treatmentOf(name: string, listing: unknown): 'run' | 'refuse' | 'text' {
  const commands = commandsSchema.safeParse(listing).data?.commands;
  if (!commands) return 'refuse';
  const listed = commands.find((each) => each.name === name) ?? commands.find((each) => each.aliases.includes(name));
  if (listed?.builtin) return runnable.has(listed.name) ? 'run' : 'refuse';
  if (reserved.has(name) && listed?.source === undefined) return 'refuse';
  return listed ? 'run' : 'text';
}
