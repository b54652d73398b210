import type { Ask, OpenPrompt } from '../../protocol/prompt.ts';
import { subjectsOf } from '../../text/permission-parts.ts';
import { t, type Phrase } from '../../text/words.ts';

const supervisorsWords: Phrase[] = [
  'wider permissions',
  'continue a cancelled thread',
  'last task',
  'new brief',
  'its tier',
  'asked for',
];

/** Translates a prompt that the supervisor itself raised. A seat's prompt is never changed. */
export function askOf({ ask, source }: OpenPrompt): Ask {
  if (ask.kind !== 'permission' || (source !== 'widen' && source !== 'gate')) return ask;
  const worded = (text: string): string => (supervisorsWords.includes(text as Phrase) ? t(text as Phrase) : text);
  const fields = Object.entries(ask.input as object).map(([name, value]: [string, unknown]) => [worded(name), value]);
  return { ...ask, tool_name: worded(ask.tool_name), input: Object.fromEntries(fields) };
}

/** What a prompt is about, for a row or a note: the command, the files or the question. It is untrusted text. */
export function subjectOf(prompt: OpenPrompt): string {
  const [ask, cwd] = [askOf(prompt), prompt.cwd];
  if (ask.kind === 'question') return ask.questions[0]?.question ?? '';
  return subjectsOf(ask.action, ask.tool_name)
    .map((subject) => (subject.startsWith(`${cwd}/`) ? subject.slice(cwd.length + 1) : subject))
    .join(', ');
}
