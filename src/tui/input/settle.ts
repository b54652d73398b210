const standMs = 400;
/** Longer than a keyboard waits before a held key starts to repeat: 500 to 660 ms by default. */
export const quietMs = 750;

/**
 * Guards a question against accidental answers. Its keys work only once it has been on screen unchanged for a moment,
 * and no key is being held.
 */
export class Settle {
  /** Identifies the latest change, until a frame that shows it has reached the terminal. */
  private unseen?: symbol;
  private readonly waits = new Map<'stand' | 'quiet', NodeJS.Timeout>();

  constructor(private readonly onSettled: () => void) {}

  get live(): boolean {
    return !this.unseen && this.waits.size === 0;
  }

  changed(): void {
    this.unseen = Symbol();
  }

  /** Call while composing a frame, and call the result once that frame is in view. */
  framed(): () => void {
    const change = this.unseen;
    return () => {
      if (!change || change !== this.unseen) return;
      this.unseen = undefined;
      this.wait('stand', standMs);
    };
  }

  /** Restarts the quiet period. Call it for a key that may be held down, or may be part of some text. */
  awaitQuiet(): void {
    this.wait('quiet', quietMs);
  }

  close(): void {
    for (const timer of this.waits.values()) clearTimeout(timer);
    this.waits.clear();
  }

  private wait(name: 'stand' | 'quiet', ms: number): void {
    clearTimeout(this.waits.get(name));
    // After a stall, timers fire before input is read. Wait one more turn of the event loop, so that keys pressed
    // during the stall are read first and still count as too early.
    const timer = setTimeout(() => {
      setImmediate(() => {
        if (this.waits.get(name) !== timer) return;
        this.waits.delete(name);
        if (this.live) this.onSettled();
      });
    }, ms);
    this.waits.set(name, timer);
  }
}
