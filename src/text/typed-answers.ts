import type { Answer, Question } from '../protocol/prompt.ts';

/**
 * Parses one typed text for each question: an option's label or number, a comma-separated list of them where that is
 * allowed, or free text.
 */
export function typedAnswers(questions: Question[], texts: string[]): Answer {
  const answers = questions.map(
    (question, index) => [question.question, choicesIn(texts[index] ?? '', question)] as const,
  );
  return { decision: 'answer', answers: Object.fromEntries(answers) };
}

function choicesIn(text: string, { options, multi_select }: Question): string[] {
  const labelOf = (typed: string): string | undefined => {
    const word = typed.trim().toLowerCase();
    const byNumber = /^\d+$/.test(word) ? options[Number(word) - 1] : undefined;
    return (options.find(({ label }) => label.toLowerCase() === word) ?? byNumber)?.label;
  };
  const labels = (multi_select && !labelOf(text) ? text.split(/[,\uFF0C]/) : [text]).map(labelOf);
  return labels.every((label) => label !== undefined) ? labels : [text];
}
