// Text about pipelines that the shell commands and the control room share.
import type { TaskCard } from '../protocol/room.ts';
import type { Candidate, Invocation } from '../protocol/task.ts';
import { clockTime } from './days.ts';
import { t, type Phrase } from './words.ts';

type Waiting = NonNullable<Invocation['waiting']>;

const awaited: Record<Waiting['on'], Phrase> = {
  consent: 'waits for your approval',
  seat: 'waits for its seat',
  slot: 'waits for a slot',
  link: 'waits for its machine',
  branch: 'waits for its branch',
  dependency: 'waits for other work',
  quota: 'waits for quota',
  environment: 'waits for a client',
  settings: 'waits for valid settings',
};

/** `waits for quota`, and then `until 14:30` where that is known. */
export function waitingWords({ on, until }: Waiting, now = Date.now()): string[] {
  return [t(awaited[on]), ...(until === undefined ? [] : [t('until {time}', { time: clockTime(until, now) })])];
}

export function linesChanged({
  lines_added,
  lines_removed,
}: Pick<Candidate, 'lines_added' | 'lines_removed'>): string | undefined {
  return lines_added === undefined ? undefined : `+${lines_added} -${lines_removed ?? 0}`;
}

const steps = { work: 'work', review: 'review', land: 'landing' } as const;

/** What a task does in its meeting or its pipeline. */
export function partNameOf({ meeting, part_of }: TaskCard): string | undefined {
  return meeting?.member ?? (part_of && t(steps[part_of.step]));
}

/**
 * The prefix for a task's title in a flat list. A review gets none, because its title already says that it is a review.
 */
export function partPrefixOf(task: TaskCard): string | undefined {
  return task.part_of?.step === 'review' ? undefined : partNameOf(task);
}

/** A best-of has no provider of its own. */
export function providersOf({ provider, candidates = [] }: Invocation): string {
  return candidates.length > 0 ? candidates.map((candidate) => candidate.provider).join(',') : provider;
}
