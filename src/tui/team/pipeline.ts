// Where a node stands among its steps.
import type { TaskCard } from '../../protocol/room.ts';
import type { Board, NodeState, Purpose, TeamNode } from '../../protocol/team.ts';
import type { Palette } from '../../render/palette.ts';
import type { Look } from '../../render/wording.ts';
import { widthOf } from '../../text/width.ts';
import { t } from '../../text/words.ts';

const allSteps = ['design', 'work', 'trial', 'audit', 'review', 'release'] as const;
export type Step = (typeof allSteps)[number];

export interface Pipeline {
  /** The steps that the node's marks require. */
  steps: Step[];
  /** The current step. Absent if the node stopped at a turn that the room no longer remembers. */
  at?: Step;
}

/** A department's turn on a node. */
export interface PastTurn {
  department?: string;
  step: Step;
}

const stepOfPurpose: Record<Purpose, Step> = {
  design: 'design',
  feasibility: 'design',
  work: 'work',
  audit: 'audit',
  blind_review: 'review',
};

const stepOfState: Partial<Record<NodeState, Step>> = {
  awaiting_design: 'design',
  design_passed: 'work',
  awaiting_experience: 'trial',
  experience_passed: 'audit',
  next_node: 'release',
  released: 'release',
};

/**
 * The turns on a node, newest first. A board names only the current turn, so past turns are found among the tasks,
 * which have their node's title.
 */
export function turnsOn({ title }: TeamNode, board: Board, newestFirst: TaskCard[]): PastTurn[] {
  const flat = title.replace(/\s+/g, ' ').trim();
  return newestFirst.flatMap(({ cwd, role, title: cut }): PastTurn[] => {
    if (cwd !== board.cwd || !(cut.endsWith('…') ? flat.startsWith(cut.slice(0, -1)) : flat === cut)) return [];
    if (role === 'blind review') return [{ step: 'review' }];
    const { id, layer } = board.departments.find((each) => each.id === role) ?? {};
    return id ? [{ department: id, step: layer === 'audit' ? 'audit' : id === 'design' ? 'design' : 'work' }] : [];
  });
}

export function pipelineOf(node: TeamNode, turns: PastTurn[]): Pipeline {
  const { marks } = node;
  const isRisky = marks.some((mark) => mark === 'high_risk' || mark === 'security' || mark === 'cost');
  // New work undoes a review.
  const wasReviewed = turns.find(({ step }) => step !== 'audit')?.step === 'review';
  const found = stepOf({ ...node, state: node.stood ?? node.state }, turns[0]?.step, isRisky && !wasReviewed);
  // A node without the `interface` mark has no design to approve, so its design counts as ordinary work.
  const at = found === 'design' && !marks.includes('interface') ? 'work' : found;
  const optional: Partial<Record<Step, boolean>> = {
    design: marks.includes('interface'),
    trial: marks.includes('runnable'),
    review: isRisky || wasReviewed,
  };
  return { steps: allSteps.filter((step) => step === at || (optional[step] ?? true)), at };
}

/** The node's current step. If two are possible, returns the earlier, so that no step is shown as passed on a guess. */
function stepOf(
  { state, stood, turn, card }: TeamNode,
  last: Step | undefined,
  awaitsReview: boolean,
): Step | undefined {
  if (['held', 'blocked', 'postponed', 'dropped'].includes(state)) return last;
  if (turn) return turn.purpose === 'work' && !card ? 'design' : stepOfPurpose[turn.purpose];
  // The card of a dropped or postponed node says nothing of its design.
  if (stood === 'in_progress' || stood === 'rework_requested') return last === 'work' ? last : 'design';
  if (state === 'in_progress' || state === 'rework_requested') return !card || card.preview ? 'design' : 'work';
  if (state === 'test_passed') return awaitsReview ? 'review' : 'release';
  return stepOfState[state] ?? (state === 'test_failed' && last === 'review' ? 'review' : 'audit');
}

/** The columns of a list of nodes: every step that any of them has. */
export const stepsOfAll = (pipelines: Pipeline[]): Step[] =>
  allSteps.filter((step) => pipelines.some(({ steps }) => steps.includes(step)));

export const stepHeadings = (columns: Step[]): string => columns.map((step) => t(step)).join(' ');

/** A line under the headings: `✓` at each step that is passed, the node's own mark where it stands, then `·`. */
export function trackOf({ steps, at }: Pipeline, columns: Step[], { glyph, tone }: Look, palette: Palette): string {
  const [first, last] = [columns.indexOf(steps[0]!), columns.length - 1];
  const here = at ? columns.indexOf(at) : -1;
  const cells = columns.map((step, index) => {
    const rest = widthOf(t(step)) - (index === last ? 1 : 0);
    if (index < first) return ' '.repeat(rest + 1);
    const line = palette.border((index === last ? ' ' : '─').repeat(rest));
    if (index === here) return palette[tone](glyph) + line;
    if (!steps.includes(step)) return palette.border('─') + line;
    return (index < here ? palette.good('✓') : palette.quiet('·')) + line;
  });
  return cells.join('');
}
