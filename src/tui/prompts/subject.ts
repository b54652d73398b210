import type { OpenPrompt } from '../../protocol/prompt.ts';
import { subjectsOf } from '../../text/permission-parts.ts';

/** What a prompt is about, for a row or a note: the command, the files or the question. It is untrusted text. */
export function subjectOf({ ask, cwd }: OpenPrompt): string {
  if (ask.kind === 'question') return ask.questions[0]?.question ?? '';
  return subjectsOf(ask.action, ask.tool_name)
    .map((subject) => (subject.startsWith(`${cwd}/`) ? subject.slice(cwd.length + 1) : subject))
    .join(', ');
}
