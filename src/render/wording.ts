import type { Decider, Decision } from '../protocol/prompt.ts';
import type { TaskCard } from '../protocol/room.ts';
import { endingOf } from '../protocol/status.ts';
import type { Author, Candidate, Outcome, Status } from '../protocol/task.ts';
import { shortDuration } from '../text/duration.ts';
import { dollars } from '../text/dollars.ts';
import { onMachine } from '../text/on-machine.ts';
import { linesChanged } from '../text/pipeline-text.ts';
import { t, type Phrase } from '../text/words.ts';
import type { Tone } from './palette.ts';

/** A state is shown in three ways, so that it never depends on colour alone. */
export interface Look {
  glyph: string;
  word: string;
  tone: Tone;
}

/** `word` is a getter, so that it is translated each time that it is read. */
export const look = (glyph: string, phrase: Phrase, tone: Tone): Look => ({
  glyph,
  tone,
  get word() {
    return t(phrase);
  },
});

export const statusLooks: Record<Status | Outcome | 'asking' | 'takenOver' | 'toReview', Look> = {
  queued: look('○', 'queued', 'quiet'),
  running: look('●', 'running', 'accent'),
  asking: look('?', 'asking', 'urgent'),
  takenOver: look('■', 'held by you', 'attention'),
  toReview: look('◆', 'to review', 'urgent'),
  // Used for a meeting's finished round. A task that succeeded is shown by its outcome instead.
  succeeded: look('✓', 'done', 'good'),
  passed: look('✓', 'passed', 'good'),
  unchecked: look('✓', 'unchecked', 'plain'),
  incomplete: look('◐', 'incomplete', 'attention'),
  check_failed: look('✗', 'check failed', 'bad'),
  review_failed: look('✗', 'review failed', 'bad'),
  failed: look('✗', 'failed', 'bad'),
  blocked: look('!', 'blocked', 'urgent'),
  cancelled: look('–', 'cancelled', 'quiet'),
  interrupted: look('~', 'interrupted', 'attention'),
};

export const endingLooks: Record<ReturnType<typeof endingOf>, Look> = {
  ...statusLooks,
  landed: look('✓', 'landed', 'good'),
  landed_unchecked: look('✓', 'landed unchecked', 'plain'),
  dependency_failed: look('–', 'dependency failed', 'attention'),
  limit_reached: look('–', 'limit reached', 'attention'),
};

export const taskLook = (task: Parameters<typeof endingOf>[0]): Look => endingLooks[endingOf(task)];

const parties = { user: 'you', boss: 'the boss', script: 'a script', supervisor: 'seatmux' } as const;

/** The name under which the person sees a party. */
export const nameOf = (party: Decider | Author): string => t(parties[party]);

/** Whose workspace it is, by the host of its boss. */
export const ownerOf = (host: string | undefined): string =>
  host === undefined ? t('yours') : t('boss: {host}', { host });

/**
 * Who does a task. A landing's `provider` is the one whose work it lands, so a landing is shown as "landing" instead.
 */
export function workerOf(task: TaskCard): string {
  const count = task.pipeline?.candidates?.length;
  if (count === undefined) return onMachine(task.landing ? t('landing') : task.provider, task);
  // A `best_of` pipeline has no candidates until it starts.
  return onMachine(count > 0 ? t('best of {count}', { count }) : t('best of'), task);
}

export function decisionLook({ decision, by }: Pick<Decision, 'decision' | 'by'>): Look {
  const who = nameOf(by);
  switch (decision) {
    case 'allow':
      return { glyph: '✓', word: t('allowed by {who}', { who }), tone: 'good' };
    case 'answer':
      return { glyph: '✓', word: t('answered by {who}', { who }), tone: 'good' };
    case 'deny':
      return { glyph: '✗', word: t('denied by {who}', { who }), tone: 'bad' };
    case 'withdrawn':
      return look('–', 'withdrawn', 'quiet');
  }
}

export function candidateLine(candidate: Candidate): string {
  const { provider, outcome, cost_usd, elapsed_ms } = candidate;
  const cost = cost_usd !== undefined && dollars(cost_usd);
  const facts = [
    provider,
    statusLooks[outcome ?? 'running'].word,
    linesChanged(candidate),
    cost,
    shortDuration(elapsed_ms),
  ];
  return facts.filter(Boolean).join(' · ');
}
