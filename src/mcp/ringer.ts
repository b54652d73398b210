import type { Attendance } from '../client/attendance.ts';
import type { InboxState } from '../protocol/room.ts';
import type { Bell } from './bells.ts';

/** The delay before a ring. News within it shares one ring, and a boss that is about to call `wait` is not rung. */
const gatherMs = 1000;
/** How long a boss has to answer a ring. News that arrives meanwhile goes into the next ring. */
const answerMs = 20_000;
const mostUnanswered = 3;
const idsShown = 5;

/**
 * Decides when to ring a chat: once for each notice, never during a tool call, and no more after a few unanswered
 * rings. A ring delivers no results.
 */
export class Ringer {
  private readonly rung = new Set<string>();
  private rings = 0;
  private unanswered = 0;
  private hasFailed = false;
  private calls = 0;
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly inbox: Pick<Attendance, 'state' | 'current' | 'isRefused'>,
    /** Called for each ring, so that a change to the settings applies at once. */
    private readonly bell: () => Bell | undefined,
  ) {}

  /** Whether the boss may be told to end its turn and count on a ring. */
  get willRing(): boolean {
    return !this.inbox.isRefused && !this.hasFailed && this.bell() !== undefined;
  }

  /** A boss that makes a call is awake, so all earlier rings count as answered. */
  beginCall(): void {
    this.calls++;
    this.unanswered = 0;
    clearTimeout(this.timer);
    this.timer = undefined;
  }

  /**
   * After a call that delivered results, notices that are still in the inbox ring again. After any other call they do
   * not, because that could loop forever.
   */
  endCall(hasDelivered: boolean): void {
    this.calls--;
    if (hasDelivered) this.rung.clear();
    this.notice();
  }

  /** Call when the inbox has changed. */
  notice(): void {
    const keys = new Set(this.inbox.state.notices.map(({ key }) => key));
    for (const key of this.rung) if (!keys.has(key)) this.rung.delete(key);
    if (!this.timer && this.isDue(this.inbox.state)) this.after(gatherMs, () => void this.ring());
  }

  private isDue({ notices }: InboxState): boolean {
    return this.calls === 0 && this.unanswered < mostUnanswered && notices.some(({ key }) => !this.rung.has(key));
  }

  private after(ms: number, act: () => void): void {
    this.timer = setTimeout(() => {
      this.timer = undefined;
      act();
    }, ms).unref();
  }

  private async ring(): Promise<void> {
    if (!this.bell()) return;
    const state = await this.inbox.current();
    const bell = this.bell();
    if (!bell || !this.isDue(state)) return;
    for (const { key } of state.notices) this.rung.add(key);
    this.unanswered++;
    clearTimeout(this.timer);
    this.after(answerMs, () => this.notice());
    this.hasFailed = !(await bell(ringLine(++this.rings, state)).catch(() => false));
    if (this.hasFailed) this.rung.clear();
  }
}

/**
 * The line contains only ids that seatmux generated. It is numbered because Claude Code drops a message that repeats
 * the previous one.
 */
function ringLine(number: number, { notices }: InboxState): string {
  const ids = [...new Set(notices.map(({ id }) => id))];
  const more = ids.length > idsShown ? ` and ${ids.length - idsShown} more` : '';
  return `seatmux ring ${number}: there is news of ${ids.slice(0, idsShown).join(', ')}${more}. Please call wait.`;
}
