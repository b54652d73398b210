import type { OpenPrompt } from '../../protocol/prompt.ts';

export function howToAnswer({ prompt_id, ask }: OpenPrompt): string {
  const first = ask.kind === 'question' ? `seatmux answer ${prompt_id} TEXT` : `seatmux allow ${prompt_id}`;
  return `In a terminal: \`${first}\` or \`seatmux deny ${prompt_id}\`\n`;
}
