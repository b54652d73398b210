import type { OpenPrompt } from '../../protocol/prompt.ts';
import { revealed } from '../../text/safe-text.ts';

export function howToAnswer({ prompt_id, ask, patterns }: OpenPrompt): string {
  const first = ask.kind === 'question' ? `seatmux answer ${prompt_id} TEXT` : `seatmux allow ${prompt_id}`;
  const further = `With --task or --always, that also allows: ${revealed(patterns?.join(' · ') ?? '')}`;
  return `In a terminal: \`${first}\` or \`seatmux deny ${prompt_id}\`\n${patterns ? `${further}\n` : ''}`;
}
