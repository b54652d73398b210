import { capOf, type Settings } from '../../settings/schema.ts';
import { logFailure } from '../log.ts';
import type { SeatPlan } from './seat-plan.ts';
import { SeatProcess, type ProcessEvent } from './seat-process.ts';

/** Keeps finished seats warm, and ensures that a thread never has two processes. */
export class SeatPool {
  /** Oldest first. */
  private readonly warm = new Map<string, { seat: SeatProcess; timer: NodeJS.Timeout }>();
  private readonly closing = new Map<string, Promise<void>>();

  constructor(private readonly settings: () => Settings) {}

  get size(): number {
    return this.warm.size + this.closing.size;
  }

  async open(seatId: string, plan: SeatPlan, listener: (event: ProcessEvent) => void): Promise<SeatProcess> {
    const seat = this.take(seatId);
    if (seat && (await seat.canServe(plan))) {
      seat.listener = listener;
      seat.guard = plan.sandbox?.guard;
      if (seat.session) listener({ type: 'session', ...seat.session });
      return seat;
    }
    await (seat ? this.close(seatId, seat) : this.closing.get(seatId));
    return SeatProcess.start(seatId, plan, listener);
  }

  /** Returns false if the process is being closed instead. */
  keepWarm(seatId: string, seat: SeatProcess): boolean {
    const { keep_warm_seconds } = this.settings();
    if (keep_warm_seconds === 0 || !seat.session || !seat.child.isAlive()) {
      void this.close(seatId, seat);
      return false;
    }
    seat.listener = undefined;
    this.warm.set(seatId, { seat, timer: setTimeout(() => this.evict(seatId), keep_warm_seconds * 1000) });
    const { name } = seat.machine;
    const beside = [...this.warm].filter(([, kept]) => kept.seat.machine.name === name);
    for (const [oldest] of beside.slice(0, -capOf(this.settings(), name))) this.evict(oldest);
    return true;
  }

  close(seatId: string, seat: SeatProcess): Promise<void> {
    seat.listener = undefined;
    const closed = seat
      .end()
      .catch(logFailure)
      .then(() => void this.closing.delete(seatId));
    this.closing.set(seatId, closed);
    return closed;
  }

  async closeAll(): Promise<void> {
    for (const seatId of this.warm.keys()) this.evict(seatId);
    await Promise.all(this.closing.values());
  }

  isWarmOn(seatId: string, sessionId: string): boolean {
    const seat = this.warm.get(seatId)?.seat;
    return seat?.session?.sessionId === sessionId && seat.child.isAlive();
  }

  hasBackground(seatId: string): boolean {
    return this.warm.get(seatId)?.seat.background?.isRunning ?? false;
  }

  /** Closes a seat's warm process, if it has one. */
  async cool(seatId: string): Promise<void> {
    this.evict(seatId);
    await this.closing.get(seatId);
  }

  private evict(seatId: string): void {
    const seat = this.take(seatId);
    if (seat) void this.close(seatId, seat);
  }

  private take(seatId: string): SeatProcess | undefined {
    const kept = this.warm.get(seatId);
    clearTimeout(kept?.timer);
    this.warm.delete(seatId);
    return kept?.seat;
  }
}
