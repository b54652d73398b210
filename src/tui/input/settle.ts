const standMs = 400;
/** Longer than a keyboard waits before a held key starts to repeat: 500 to 660 ms by default. */
export const quietMs = 750;

/** Says when a question's keys count: it has been in view unchanged for a moment, and no key is being held. */
export class Settle {
  /** The latest change, until a frame that has it has reached the terminal. */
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

  /** A key went down that may be held, or may be part of some text. */
  awaitQuiet(): void {
    this.wait('quiet', quietMs);
  }

  close(): void {
    for (const timer of this.waits.values()) clearTimeout(timer);
    this.waits.clear();
  }

  private wait(name: 'stand' | 'quiet', ms: number): void {
    clearTimeout(this.waits.get(name));
    // After a stall, timers run before input is read. One more turn lets keys that were pressed too early be too early.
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
