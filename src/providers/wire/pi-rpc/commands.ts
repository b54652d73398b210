// Which of Pi's slash commands a task may run.
import { commandsSchema } from './messages.ts';

/** Pi's RPC mode does not know these commands, and would send them to the model as text. */
const screenOnly = new Set(
  `bug changelog clone copy export fork hotkeys import login logout mcp model name new quit reload resume scoped-models
  session settings share thinking tree trust`.split(/\s+/),
);

/** `listing` is Pi's reply to `get_commands`. `untrusted` names the project's prompts that Pi has not loaded. */
export function treatmentOf(
  name: string,
  listing: unknown,
  untrusted: string[],
): 'compact' | 'expand' | 'text' | { refusal: string } {
  if (name === 'compact') return 'compact';
  if (screenOnly.has(name)) return { refusal: "it needs Pi's screen" };
  const commands = commandsSchema.safeParse(listing).data?.commands;
  if (!commands) return { refusal: 'Pi did not list its commands' };
  const sources = commands.filter((each) => each.name === name).map(({ source }) => source);
  if (sources.includes('extension')) return { refusal: "it runs an extension's own code, which no tier can restrict" };
  if (sources.length > 0) return 'expand';
  if (untrusted.includes(name)) return { refusal: 'Pi does not trust this project yet' };
  return name.startsWith('skill:') ? { refusal: 'Pi has loaded no such skill' } : 'text';
}
