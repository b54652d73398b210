import { statSync, utimesSync, writeFileSync } from 'node:fs';

const noteEveryMs = 30_000;

/** When the person last pressed a key in any room of this home. A file's time holds it, so it outlasts rooms and supervisors. */
export class Presence {
  private here = 0;
  private noted = 0;

  constructor(private readonly file: string) {}

  /** Zero when they have never been. */
  get lastSeen(): number {
    return Math.max(this.here, Math.round(statSync(this.file, { throwIfNoEntry: false })?.mtimeMs ?? 0));
  }

  touch(): void {
    this.here = Date.now();
    if (this.here - this.noted < noteEveryMs) return;
    this.noted = this.here;
    try {
      writeFileSync(this.file, '');
      utimesSync(this.file, this.here / 1000, this.here / 1000);
    } catch {
      // Then only this room knows.
    }
  }
}
