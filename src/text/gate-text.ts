import type { Card, Gate, Topic } from '../protocol/team.ts';
import { revealed } from './safe-text.ts';

const questions: Record<Topic, string> = {
  design: 'confirm the look',
  experience: 'try it before it is tested',
  trade_off: 'decide on a trade-off',
  release: 'release it',
  team: 'confirm a change to the team',
  scope: 'decide on scope',
  publishing: 'decide on publishing',
  cost: 'decide on a cost',
  privacy: 'decide on privacy or keys',
  dependency: 'decide on a new dependency',
  cloud: 'decide on a cloud service or a model',
  retention: 'decide on keeping data',
  uncertain: 'judge an uncertain conclusion',
  reversal: 'decide on reversing a confirmed direction',
  conflict: 'settle a conflict between departments',
};

/** The whole of what the person decides on. The departments' words stand behind a bar, so that they cannot pass for ours. */
export function gateText({ gate_id, topic, node, marks, card }: Gate): string {
  const head = revealed(`Gate ${gate_id}${node ? `, node ${node}` : ''}: ${questions[topic]}`).replaceAll('\n', '␊');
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
