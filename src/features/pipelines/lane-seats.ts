// Which seat takes a lane's next part, and on what terms.
import type { NewTask } from '../../core/tasks/dispatcher.ts';
import { posts } from '../../protocol/posts.ts';
import type { Spec, TaskRecord } from '../../store/tasks.ts';

export type Seat = Omit<NewTask, 'workspace_id' | 'brief'>;

/** The forwarded messages and images that go with a brief. Each thread gets them once. */
export type Material = Pick<Spec, 'forward' | 'attached'>;

export const materialOf = ({ forward, attached }: Material): Material => ({ forward, attached });

/** Turns a name from `review`, `best_of` or `fallback` into a task's `seat` or `provider` argument. */
export function seatOrProvider(name: string): Pick<Spec, 'seat' | 'provider'> {
  return posts.has(name) ? { seat: name, provider: undefined } : { seat: undefined, provider: name };
}

/** A reviewer does not inherit the worker's model, tier or check. It runs in the worker's folder, on its machine. */
export function reviewerFor(work: Spec, tree?: string): Seat {
  const { review = '', cwd, machine, author, keep_going } = work;
  const who = seatOrProvider(review);
  const terms = { access: 'read', role: 'reviewer', may_be_host: true, reviews: { tree } } as const;
  return { spec: { ...who, ...terms, ...materialOf(work), cwd, machine, author, keep_going }, post: who.seat };
}

/** A fallback runs on another CLI, so it gets neither the worker's provider options nor its thread. */
export function fallbackFor(name: string, spec: Spec, { access }: TaskRecord): Seat {
  const who = seatOrProvider(name);
  const newThread = { session_id: undefined, fork_of: undefined, provider_options: {} };
  return { spec: { ...spec, ...who, access, ...newThread }, post: who.seat };
}

/** The same request on the same seat, in the same folder. What the person has agreed to still holds. */
export function sameSeat(last: TaskRecord, change: Material & Pick<Spec, 'session_id'>): Seat {
  const { spec, provider, cwd, worktree, post, granted } = last;
  const place = { cwd, worktree: spec.worktree && !worktree, base: worktree ? undefined : spec.base };
  return { spec: { ...spec, ...place, provider, ...change }, post, granted, previous: last };
}
