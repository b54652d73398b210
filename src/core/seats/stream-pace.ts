// A model streams its answer in tiny pieces, and waking up for a piece costs the supervisor more than handling it. So
// streams are read, and sent to viewers, in batches on one shared tick.

const tickMs = 100;
/** A shorter stream is read at once, so that batching never delays a quick turn. */
const longStreamMs = 1000;
/** No model writes this much in a tick. A faster stream is read at once, or the pauses would slow it down. */
const floodCharacters = 2000;

let next: Promise<void> | undefined;

/** All streams share one tick, so that many streams cause one wake-up. No timer runs while nothing waits. */
export function nextStreamTick(): Promise<void> {
  return (next ??= new Promise((resolve) => setTimeout(resolve, tickMs).unref()).then(() => (next = undefined)));
}

/** Decides when one seat's output can wait for the next tick. Whatever follows a long stream is up to a tick late. */
export class StreamPace {
  private startedAt?: number;
  private charactersInTick = 0;
  private isPaused = false;

  constructor(private readonly pauseUntil: (resumed: Promise<void>) => void) {}

  /** `text` is a piece of an answer or of thinking. It is undefined for any other event, which ends the stream. */
  hear(text: string | undefined, now: number): void {
    this.charactersInTick += text?.length ?? 0;
    if (text === undefined || this.charactersInTick > floodCharacters) {
      [this.startedAt, this.charactersInTick] = [undefined, 0];
      return;
    }
    if (this.isPaused || now - (this.startedAt ??= now) < longStreamMs) return;
    [this.isPaused, this.charactersInTick] = [true, 0];
    this.pauseUntil(nextStreamTick().then(() => void (this.isPaused = false)));
  }
}
