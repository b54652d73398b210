import { nodeSchema, type TeamNode } from '../../protocol/team.ts';
import type { NodeRecord } from '../../store/teams.ts';
import { abridged } from '../../text/bytes.ts';
import type { ProgressRow } from './files/progress.ts';
import type { BoardRow } from './files/team-folder.ts';

const breachShown = 50;

type Given = Pick<NodeRecord, 'node' | 'title' | 'brief' | 'marks' | 'acceptance_exit' | 'failure_paths'>;

export function newNode(given: Given): NodeRecord {
  return {
    ...given,
    state: 'in_progress',
    sessions: [],
    files: [],
    reports: {},
    look_confirmed: false,
    experience_confirmed: false,
    audits: [],
    feedback: [],
    decided: [],
    updated_at: Date.now(),
  };
}

/** Rebuilds a node in a clone with no database. No file can pass a gate, so an open node repeats its gates. */
export function nodeFrom({ node, title, state, marks, acceptance_exit, department }: BoardRow): NodeRecord {
  const made = newNode({ node, title, brief: title, marks, acceptance_exit, failure_paths: [] });
  return {
    ...made,
    producer: department,
    state: ['released', 'dropped', 'postponed'].includes(state) ? state : made.state,
  };
}

export function rowOf({ node, title, state, marks, acceptance_exit, producer }: NodeRecord): BoardRow {
  return { node, title, state, marks, acceptance_exit, department: producer };
}

export function progressOf({ node, title, state, cause, reason }: NodeRecord): ProgressRow {
  if (state === 'dropped' || state === 'postponed')
    return { node, title, standing: state, reason: reason && abridged(reason, 200) };
  return { node, title, standing: state !== 'released' ? 'open' : cause ? 'uncommitted' : 'released' };
}

export function viewOf(node: NodeRecord): TeamNode {
  return nodeSchema.parse({ ...node, breach: node.breach?.slice(0, breachShown) });
}

export const isOpen = ({ state }: NodeRecord): boolean => state !== 'released' && state !== 'dropped';

export const isRisky = ({ marks }: NodeRecord): boolean =>
  marks.some((mark) => ['high_risk', 'security', 'cost'].includes(mark));
