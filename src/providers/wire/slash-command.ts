// A brief that starts with `/name` is a command of the CLI, and must never reach the model as prose after the preamble.
// A thread runs the command if the tier still applies to it, and refuses it otherwise. If the CLI has no command of
// that name, the brief is ordinary text, such as "/health returns 500".
import type { SeatEvent, SlashCommand, TurnEnd } from '../provider.ts';

export function refusedCommand({ name }: SlashCommand, why: string): TurnEnd {
  const next = "Put the request in words, or take the seat over and use the command in the CLI's own screen.";
  return { status: 'failed', code: 'unsupported', message: `The command /${name} was not run: ${why}. ${next}` };
}

export function sentAsText({ name }: SlashCommand): SeatEvent {
  return { type: 'warning', text: `The CLI has no command /${name} here, so the brief was sent as ordinary text.` };
}

/** Commands that most CLIs have but few list. Each changes the thread or its permissions, or needs the CLI's screen. */
export const screenCommands: ReadonlySet<string> = new Set(
  `add-dir agents approvals branch clear config cron effort exit export fork goal help hooks login logout loop mcp memory
  mode model models new permissions plan plugin plugins quit redo rename resume rewind sandbox sessions settings share
  theme undo yolo`.split(/\s+/),
);
