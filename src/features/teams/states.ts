import { Refusal } from '../../protocol/refusal.ts';
import { nodeStateSchema, type NodeState } from '../../protocol/team.ts';
import type { NodeRecord, Assignment } from '../../store/teams.ts';

interface Transition {
  from: NodeState[];
  /** `before`: the node's state before it became `held`, `blocked` or `postponed`. */
  to: NodeState | 'before';
  by: 'the lead' | 'the person' | 'a report' | 'seatmux';
  when: string;
}

const atWork: NodeState[] = [
  'in_progress',
  'awaiting_design',
  'design_passed',
  'rework_requested',
  'ready_for_test',
  'test_passed',
];

const open = nodeStateSchema.exclude(['released', 'dropped']).options;

/** Every way in which a node's state changes. The manual's table is made from this. */
export const transitions = {
  work: {
    from: [
      'in_progress',
      'design_passed',
      'rework_requested',
      'experience_passed',
      'ready_for_test',
      'test_passed',
      'test_failed',
    ],
    to: 'in_progress',
    by: 'the lead',
    when: 'Work is dispatched. The node must pass the experience gate and its audits again.',
  },
  designed: { from: ['in_progress'], to: 'awaiting_design', by: 'a report', when: 'A design has a preview' },
  look_confirmed: { from: ['awaiting_design'], to: 'design_passed', by: 'the person', when: 'The look is confirmed' },
  built: {
    from: ['in_progress', 'ready_for_test', 'test_passed'],
    to: 'awaiting_experience',
    by: 'a report',
    when: 'Runnable work is done',
  },
  experience_confirmed: {
    from: ['awaiting_experience'],
    to: 'experience_passed',
    by: 'the person',
    when: 'The person has tried the work and approves it',
  },
  finished: {
    from: ['in_progress', 'design_passed'],
    to: 'ready_for_test',
    by: 'a report',
    when: 'Work that is not runnable is done',
  },
  audit: {
    from: ['experience_passed', 'ready_for_test', 'test_passed'],
    to: 'ready_for_test',
    by: 'the lead',
    when: 'An audit or a blind review is dispatched',
  },
  passed: { from: ['ready_for_test'], to: 'test_passed', by: 'a report', when: 'An audit gives the verdict pass' },
  failed: { from: ['ready_for_test'], to: 'test_failed', by: 'a report', when: 'An audit gives the verdict fail' },
  advised: {
    from: ['test_passed'],
    to: 'next_node',
    by: 'the lead',
    when: 'All required audits are done, and release is recommended',
  },
  released: { from: ['next_node'], to: 'released', by: 'the person', when: 'The release gate is approved' },
  sent_back: {
    from: [
      'in_progress',
      'awaiting_design',
      'design_passed',
      'awaiting_experience',
      'ready_for_test',
      'test_passed',
      'test_failed',
      'next_node',
    ],
    to: 'rework_requested',
    by: 'the person',
    when: "A gate is rejected, unless the gate was only the lead's question",
  },
  reopened: {
    from: ['released'],
    to: 'rework_requested',
    by: 'the lead',
    when: 'The release commit was stopped, for example by a hook, and a fix is dispatched',
  },
  breached: { from: atWork, to: 'held', by: 'seatmux', when: 'A department wrote outside its limits' },
  stopped: {
    from: atWork,
    to: 'blocked',
    by: 'seatmux',
    when: 'A task failed or reported that it is blocked, or its report is still incomplete or in doubt after one correction',
  },
  resumed: {
    from: ['held', 'blocked'],
    to: 'before',
    by: 'the lead',
    when: 'The lead accepts the writes, has the report read again, or dispatches the node again. Or the person decides on a report in doubt.',
  },
  postponed: {
    from: open.filter((state) => state !== 'postponed'),
    to: 'postponed',
    by: 'the person',
    when: 'The node is postponed. Its changes stay, uncommitted.',
  },
  taken_up: { from: ['postponed'], to: 'before', by: 'the person', when: 'The node is resumed' },
  dropped: {
    from: open,
    to: 'dropped',
    by: 'the person',
    when: 'The node is dropped. Its changes stay until they are discarded.',
  },
} satisfies Record<string, Transition>;

export type Move = keyof typeof transitions;

export function canMove({ state }: NodeRecord, name: Move): boolean {
  return (transitions[name] as Transition).from.includes(state);
}

export function move(node: NodeRecord, name: Move): void {
  if (!canMove(node, name)) throw notNow(node);
  const { to } = transitions[name];
  const before = name === 'taken_up' ? node.stood : node.paused?.state;
  node.state = to === 'before' ? (before ?? 'in_progress') : to;
  node.cause = undefined;
  if (name === 'resumed') node.paused = node.breach = undefined;
}

export function pause(node: NodeRecord, name: 'breached' | 'stopped', turn: Assignment): void {
  const { state } = node;
  move(node, name);
  node.paused = { state, turn };
}

export function notNow(node: NodeRecord): Refusal {
  return new Refusal('node_not_ready', `The node ${node.node} is ${node.state}.`, { next: nextFor(node) });
}

const steps: Record<NodeState, string> = {
  in_progress: 'Dispatch the next department, or advance it if the work is complete.',
  awaiting_design: 'Dispatch its design again.',
  design_passed: 'Dispatch the department that builds it.',
  awaiting_experience: 'Dispatch its producer again.',
  experience_passed: 'Dispatch an audit department.',
  rework_requested: "Dispatch the rework. The person's words go with it.",
  ready_for_test: 'Dispatch an audit department.',
  test_passed: 'Advance the node to recommend its release.',
  test_failed: 'Advance it, with your judgement as brief: it goes back to its producer. An audit cannot be overruled.',
  next_node: 'Go on with the next node.',
  released: 'Further work is a new node.',
  dropped: 'Further work is a new node.',
  postponed: 'Advance it, with your reason as brief, to ask the person to resume it.',
  held: 'Dispatch the same department to undo those writes, or advance it, with your reason as brief, to accept them.',
  blocked: 'Remove the cause and dispatch it again, or advance it to have its report read again.',
};

export const isUncommitted = ({ state, commit, cause }: NodeRecord): boolean =>
  state === 'released' && !commit && cause !== undefined;

/** The lead's next step for this node. */
export function nextFor(node: NodeRecord): string {
  const { gate, turn, state } = node;
  if (gate) return gateStep;
  if (isUncommitted(node))
    return 'The node is not committed: tell the person why. If its files need a fix, dispatch the fix.';
  if (turn?.status === 'manual')
    return `No seat is working on the node. Advance it once the person says that ${turn.department} has reported.`;
  return turn ? 'Call wait.' : steps[state];
}

export const gateStep =
  'Only the person can pass this gate: in the control room (`seatmux`), or with `seatmux team approve` in a terminal. Show them the card, then call wait.';
