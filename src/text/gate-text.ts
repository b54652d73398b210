import type { Card, Gate, Topic } from '../protocol/team.ts';
import { revealed } from './safe-text.ts';
import type { Phrase } from './words.ts';

/** What each gate asks of the person. */
export const topics: Record<Topic, Phrase> = {
  design: 'Confirm the look',
  experience: 'Try it before it is tested',
  trade_off: 'Decide on a trade-off',
  release: 'Release it',
  team: 'Confirm a change to the team',
  doubt: 'Judge an unclear report',
  question: "Decide on a department's question",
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

/** The whole of what the person decides on. The departments' words stand behind a bar, so that they cannot pass for ours. */
export function gateText({ gate_id, topic, node, marks, card }: Gate): string {
  const question = topics[topic].toLowerCase();
  const head = revealed(`Gate ${gate_id}${node ? `, node ${node}` : ''}: ${question}`).replaceAll('\n', '␊');
  const parts = partsOf(card).flatMap(([label, text]) =>
    text ? [`${label}:\n${revealed(text.trim()).replace(/^/gm, '  │ ')}\n`] : [],
  );
  return `${head}\nMarks: ${marks.join(', ') || 'none'}\n${parts.join('')}`;
}

function partsOf({ experience, failure, ...card }: Card): [label: string, text: string | undefined][] {
  const list = (items: string[] = []): string => items.map((item) => `- ${item}`).join('\n');
  return [
    ['Preview', card.preview],
    ['Result', card.result],
    ['Write limits', card.team?.limits],
    ['Gates', card.team?.gates],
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
