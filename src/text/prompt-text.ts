import type { OpenPrompt, Question } from '../protocol/prompt.ts';
import { onMachine } from './on-machine.ts';
import { permissionParts, verbOf } from './permission-parts.ts';
import { revealed } from './safe-text.ts';

/** The full text of a prompt. The seat's text is quoted behind a bar, so that it cannot be mistaken for seatmux's. */
export function promptText({ prompt_id, provider, machine, cwd, ask, source }: OpenPrompt): string {
  const [verb, lines] =
    ask.kind === 'question'
      ? ['asks', ask.questions.flatMap(questionLines)]
      : [verbOf(ask, source), permissionParts(ask, cwd).map(({ mark, text }) => mark + text.replaceAll('\n', '\n  '))];
  const head = revealed(`Prompt ${prompt_id}: ${onMachine(provider, { machine })} ${verb}`).replaceAll('\n', '␊');
  return `${head}\n${revealed(lines.join('\n')).replace(/^/gm, '  │ ')}\n`;
}

function questionLines({ question, options, multi_select }: Question): string[] {
  return [
    multi_select ? `${question} (any of these, with commas)` : question,
    ...options.map(
      ({ label, description }, index) => `  ${index + 1}. ${label}${description ? `: ${description}` : ''}`,
    ),
  ];
}
