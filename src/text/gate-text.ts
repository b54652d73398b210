import { nodeStates, type Card, type Gate, type Mark, type NodeState, type Topic } from '../protocol/team.ts';
import type { Language } from './preamble.ts';
import { revealed } from './safe-text.ts';
import { translator, type Phrase, type Translate } from './words.ts';

/** What each gate asks of the person. */
export const topics: Record<Topic, Phrase> = {
  design: 'Confirm the look',
  experience: 'Try it before it is tested',
  trade_off: 'Decide on a trade-off',
  release: 'Release it',
  team: 'Confirm a change to the team',
  doubt: 'Judge an unclear report',
  question: "Decide on a department's question",
  drop: 'Drop it',
  postpone: 'Postpone it',
  resume: 'Take it up again',
  scope: 'Decide on scope',
  publishing: 'Decide on publishing',
  cost: 'Decide on a cost',
  privacy: 'Decide on privacy or keys',
  dependency: 'Decide on a new dependency',
  cloud: 'Decide on a cloud service or a model',
  retention: 'Decide on keeping data',
  uncertain: 'Judge an uncertain conclusion',
  reversal: 'Decide on reversing a confirmed direction',
  conflict: 'Settle a conflict between departments',
};

export const markPhrases: Record<Mark, Phrase> = {
  interface: 'interface',
  runnable: 'runnable',
  high_risk: 'high risk',
  security: 'security',
  cost: 'cost',
};

/** In English, states and marks are shown as the identifiers that the person types. */
export const stateWord = (state: NodeState, language: Language): string =>
  language === 'zh' ? nodeStates[state] : state;

export function markWords(marks: Mark[], language: Language, separator = ', '): string {
  const t = translator(language);
  return marks.map((mark) => (language === 'zh' ? t(markPhrases[mark]) : mark)).join(separator) || t('none');
}

const onOneLine = (path: string): string => path.replaceAll('\n', '␊');

/** Paths for a sentence, with the number of those that are left out. */
export function pathList(paths: string[], t: Translate, atMost = 5, total = paths.length): string {
  const shown = paths.slice(0, atMost).map(onOneLine);
  return (
    shown.join(', ') + (total > shown.length ? ` ${t('… and {count} more', { count: total - shown.length })}` : '')
  );
}

/** A card's files, one to a line. */
export function fileLines({ files = [], files_total = 0 }: Partial<Card>, t: Translate): string {
  const more = files_total > files.length ? [t('… and {count} more', { count: files_total - files.length })] : [];
  return [...files.map(onOneLine), ...more].join('\n');
}

/**
 * The full text of a gate. The departments' text is quoted behind a bar, so that it cannot be mistaken for seatmux's.
 */
export function gateText({ gate_id, topic, node, marks, card }: Gate, language: Language = 'en'): string {
  const t = translator(language);
  const holes = { id: gate_id, node: node ?? '', question: t(topics[topic]).toLowerCase() };
  const head = onOneLine(revealed(t(node ? 'Gate {id}, node {node}: {question}' : 'Gate {id}: {question}', holes)));
  const parts = partsOf(card, t).flatMap(([label, text]) =>
    text ? [`${t('{label}:', { label: t(label) })}\n${revealed(text.trim()).replace(/^/gm, '  │ ')}\n`] : [],
  );
  return `${head}\n${t('Marks: {marks}', { marks: markWords(marks, language) })}\n${parts.join('')}`;
}

function partsOf({ experience, failure, ...card }: Card, t: Translate): [label: Phrase, text: string | undefined][] {
  const list = (items: string[] = []): string => items.map((item) => `- ${item}`).join('\n');
  return [
    ['Preview', card.preview],
    ['Result', card.result],
    ['Write limits', card.team?.limits],
    ['Gates', card.team?.gates],
    ['Files', fileLines(card, t)],
    ['Impact', failure?.impact],
    ['Cause', failure?.cause],
    ['Trade-off', failure?.trade_off],
    ['Entry point', experience?.entry_point],
    ['Start command', experience?.start_command],
    ['Watch', list(experience?.watch)],
    ['Try', list(experience?.try)],
    ['To judge', card.judge],
    ['Advice', card.advice],
    ['Risk', card.risk],
    ['Next step', card.next_step],
    ['Report', card.report],
  ];
}
