import type { Mark, NodeState, Purpose, TeamNode, Topic } from '../../protocol/team.ts';
import type { Tone } from '../../render/palette.ts';
import { look, type Look } from '../../render/wording.ts';
import { markPhrases, topics } from '../../text/gate-text.ts';
import { t, type Phrase } from '../../text/words.ts';
import { keyFor } from '../input/key-table.ts';
import type { Item } from './place.ts';

/** How each state looks, and what the lead does next. */
const states: Record<NodeState, [glyph: string, word: Phrase, tone: Tone, next: Phrase]> = {
  in_progress: [
    '○',
    'in progress',
    'plain',
    'The lead dispatches the next department ({dispatch}), or advances it ({advance}).',
  ],
  awaiting_design: ['○', 'awaiting design', 'plain', 'The lead dispatches it again ({dispatch}).'],
  design_passed: ['○', 'design passed', 'plain', 'The lead dispatches the department that builds it ({dispatch}).'],
  awaiting_experience: ['○', 'awaiting experience', 'plain', 'The lead dispatches it again ({dispatch}).'],
  experience_passed: ['○', 'experience passed', 'plain', 'The lead dispatches an audit ({dispatch}).'],
  rework_requested: [
    '○',
    'rework requested',
    'attention',
    'The lead dispatches the rework ({dispatch}), with your words.',
  ],
  ready_for_test: ['○', 'ready for test', 'plain', 'The lead dispatches an audit ({dispatch}).'],
  test_passed: ['○', 'test passed', 'good', 'The lead advises release ({advance}).'],
  test_failed: ['✗', 'test failed', 'bad', 'The lead sends it back to its producer ({advance}).'],
  next_node: ['○', 'release advised', 'plain', 'The lead goes on.'],
  released: ['✓', 'released', 'quiet', 'Further work is a new node ({new}).'],
  held: [
    '!',
    'held',
    'urgent',
    'Nothing was reverted. The lead accepts the writes ({advance}), or has them undone ({dispatch}).',
  ],
  blocked: [
    '!',
    'blocked',
    'urgent',
    'The lead dispatches it again ({dispatch}), or has its report read again ({advance}).',
  ],
  postponed: ['‖', 'postponed', 'quiet', '{resume} takes it up again where it stood, and {drop} drops it.'],
  dropped: ['–', 'dropped', 'quiet', 'Further work is a new node ({new}).'],
};

/** In a next step, a hole such as `{dispatch}` stands for the key of the action `team.dispatch`. */
const namedActions = ['dispatch', 'advance', 'new', 'copy', 'resume', 'drop', 'commit', 'alone', 'discard'];

const purposes: Record<Purpose, Phrase> = {
  work: 'work',
  design: 'design',
  feasibility: 'feasibility study',
  audit: 'audit',
  blind_review: 'blind review',
};

const turns = {
  working: '{department} is at work on it: {purpose}.',
  waiting: '{department} waits for its turn: {purpose}.',
  manual:
    'No seat was opened. Paste a line ({copy}) into the window of {department}, and advance it ({advance}) after its report.',
} as const;

export const topicWords = (topic: Topic): string => t(topics[topic]);
export const markWord = (mark: Mark): string => t(markPhrases[mark]);
export const purposeWord = (purpose: Purpose): string => t(purposes[purpose]);

export const nameOfItem = ({ node }: Item): string => node?.node ?? t('the team');

export function lookOf({ node, gate }: Item): Look {
  if (!node) return look('◆', 'proposed', 'urgent');
  const [glyph, phrase, tone] = states[node.state];
  if (gate) return look('◆', gate.topic === 'doubt' ? 'report in doubt' : phrase, 'urgent');
  return node.turn?.status === 'working' ? look('●', phrase, 'accent') : look(glyph, phrase, tone);
}

/** For a node that waits at no gate. */
export function nextStepOf({ state, turn, cause, card }: TeamNode): string {
  const keys = Object.fromEntries(namedActions.map((action) => [action, keyFor(`team.${action}`)]));
  if (state === 'released' && cause)
    return t('{commit} tries the commit again, and {alone} commits its files alone.', keys);
  if (state === 'dropped' && card?.files)
    return t('Its changes stay, uncommitted. {discard} moves them to a git stash.', keys);
  if (state === 'dropped' && card) return card.next_step;
  if (!turn) return t(states[state][3], keys);
  return t(turns[turn.status], { ...keys, department: turn.department, purpose: purposeWord(turn.purpose) });
}
