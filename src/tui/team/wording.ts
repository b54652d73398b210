import type { Mark, NodeState, Purpose, TeamNode, Topic } from '../../protocol/team.ts';
import type { Tone } from '../../render/palette.ts';
import { look, type Look } from '../../render/wording.ts';
import { markPhrases, topics } from '../../text/gate-text.ts';
import { t, type Phrase } from '../../text/words.ts';
import type { Item } from './place.ts';

/** How each state looks, and what the lead does next. */
const states: Record<NodeState, [glyph: string, word: Phrase, tone: Tone, next: Phrase]> = {
  in_progress: ['○', 'in progress', 'plain', 'The lead dispatches the next department (d), or advances it (A).'],
  awaiting_design: ['○', 'awaiting design', 'plain', 'The lead dispatches it again (d).'],
  design_passed: ['○', 'design passed', 'plain', 'The lead dispatches the department that builds it (d).'],
  awaiting_experience: ['○', 'awaiting experience', 'plain', 'The lead dispatches it again (d).'],
  experience_passed: ['○', 'experience passed', 'plain', 'The lead dispatches an audit (d).'],
  rework_requested: ['○', 'rework requested', 'attention', 'The lead dispatches the rework (d), with your words.'],
  ready_for_test: ['○', 'ready for test', 'plain', 'The lead dispatches an audit (d).'],
  test_passed: ['○', 'test passed', 'good', 'The lead advises release (A).'],
  test_failed: ['✗', 'test failed', 'bad', 'The lead sends it back to its producer (A).'],
  next_node: ['○', 'release advised', 'plain', 'The lead goes on.'],
  released: ['✓', 'released', 'quiet', 'Further work is a new node (c).'],
  held: ['!', 'held', 'urgent', 'Nothing was reverted. The lead accepts the writes (A), or has them undone (d).'],
  blocked: ['!', 'blocked', 'urgent', 'The lead dispatches it again (d), or has its report read again (A).'],
  postponed: ['‖', 'postponed', 'quiet', 'Z takes it up again where it stood, and X drops it.'],
  dropped: ['–', 'dropped', 'quiet', 'Further work is a new node (c).'],
};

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
  manual: 'No seat was opened. Paste a line (Y) into the window of {department}, and advance it (A) after its report.',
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
  if (state === 'released' && cause) return t('P tries the commit again, and C commits its files alone.');
  if (state === 'dropped' && card?.files) return t('Its changes stay, uncommitted. R moves them to a git stash.');
  if (state === 'dropped' && card) return card.next_step;
  if (!turn) return t(states[state][3]);
  return t(turns[turn.status], { department: turn.department, purpose: purposeWord(turn.purpose) });
}
