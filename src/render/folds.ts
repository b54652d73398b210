// Which runs of tool calls are shown as one row.
// Each call is counted once, when it folds, so drawing never scans a run.
import type { ToolKind } from '../protocol/transcript.ts';
import type { Entry, ToolEntry } from './entries.ts';

/** The entries from `first` up to but not including `end`. */
export interface Fold {
  first: number;
  end: number;
  tally: Tally;
}

/** This many of a working seat's latest calls stay unfolded. */
const latestCalls = 3;
/** Past this many distinct files, a further file is counted each time that it is touched. */
const mostFilesKnown = 2000;

/** The totals of a run of finished calls. Reads and edits count files, and the other kinds count calls. */
export class Tally {
  calls = 1;
  failed = 0;
  readonly counts: Record<ToolKind, number> = { read: 0, search: 0, command: 0, edit: 0, other: 0 };
  private readonly files = new Map<string, ToolKind>();

  constructor(readonly firstCall: ToolEntry) {
    const { kind, outcome, summary, diff } = firstCall;
    if (!outcome?.ok) this.failed++;
    // A failed command with an exit code did run, so it counts as a command.
    // Any other failed call counts only as failed.
    if (!outcome?.ok && !(kind === 'command' && outcome?.exitCode)) return;
    if (kind !== 'read' && kind !== 'edit') this.counts[kind]++;
    else for (const file of diff?.files.length ? diff.files : [summary]) this.files.set(`${kind} ${file}`, kind);
    this.counts[kind] += this.files.size;
  }

  absorb({ calls, failed, counts, files }: Tally): void {
    this.calls += calls;
    this.failed += failed;
    for (const kind of Object.keys(counts) as ToolKind[]) this.counts[kind] += counts[kind];
    for (const [file, kind] of files) {
      if (this.files.has(file)) this.counts[kind]--;
      else if (this.files.size < mostFilesKnown) this.files.set(file, kind);
    }
  }
}

export class Folds {
  /** In order. */
  private folds: Fold[] = [];
  private latest: number[] = [];

  constructor(private readonly entryAt: (number: number) => Entry | undefined) {}

  /** The fold that an entry is in. */
  around(number: number): Fold | undefined {
    const fold = this.folds[this.indexAfter(number)];
    return fold && fold.first <= number ? fold : undefined;
  }

  noteStart(number: number): void {
    if (this.latest.push(number) > latestCalls) this.fold(this.latest.shift()!);
  }

  noteFinish(number: number): void {
    if (!this.latest.includes(number)) this.fold(number);
  }

  /**
   * Folds the remaining calls. If the turn went badly, a failed last call (such as the check) stays open to show why.
   */
  noteEnd(wentWell: boolean): void {
    const last = this.entryAt(this.latest.at(-1) ?? NaN);
    if (!wentWell && last?.type === 'tool' && !last.outcome?.ok) this.latest.pop();
    for (const number of this.latest.splice(0)) this.fold(number);
  }

  /** A fold that loses its first entries still counts their calls. */
  dropBefore(number: number): void {
    this.folds.splice(0, this.indexAfter(number));
    if (this.folds[0]) this.folds[0].first = Math.max(this.folds[0].first, number);
  }

  dropFrom(number: number): void {
    this.folds.length = this.indexAfter(number);
    this.latest = [];
  }

  /** `shift` is added to the entry numbers of `earlier`. */
  prepend(earlier: Folds, shift: number): void {
    const shifted = earlier.folds.map(({ first, end, tally }) => ({ first: first + shift, end: end + shift, tally }));
    this.folds = [...shifted, ...this.folds];
  }

  /** A running call separates two folds until it finishes. */
  private fold(number: number): void {
    const call = this.entryAt(number);
    if (call?.type !== 'tool' || !call.outcome || this.around(number)) return;
    const index = this.indexAfter(number);
    const [before, after] = [this.folds[index - 1], this.folds[index]];
    const fold = { first: number, end: number + 1, tally: new Tally(call) };
    while (fold.first !== before?.end && isAllowedByRule(this.entryAt(fold.first - 1))) fold.first--;
    while (fold.end !== after?.first && isAllowedByRule(this.entryAt(fold.end))) fold.end++;
    this.folds.splice(index, 0, fold);
    this.joinWithNext(index);
    this.joinWithNext(index - 1);
  }

  private joinWithNext(index: number): void {
    const [fold, next] = [this.folds[index], this.folds[index + 1]];
    if (!fold || !next) return;
    for (let number = fold.end; number < next.first; number++) if (!mayStandWithin(this.entryAt(number))) return;
    fold.end = next.end;
    fold.tally.absorb(next.tally);
    this.folds.splice(index + 1, 1);
  }

  /** The index of the first fold that contains this entry or a later one. */
  private indexAfter(number: number): number {
    let [low, high] = [0, this.folds.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.folds[middle]!.end > number) high = middle;
      else low = middle + 1;
    }
    return low;
  }
}

function isAllowedByRule(entry: Entry | undefined): boolean {
  return entry?.type === 'decision' && entry.decision === 'allow' && entry.by === 'supervisor';
}

/**
 * Entries that do not split a fold. Some models think before every call, and their calls would otherwise never merge.
 */
function mayStandWithin(entry: Entry | undefined): boolean {
  return isAllowedByRule(entry) || entry?.type === 'thinking' || (entry?.type === 'text' && entry.text.trim() === '');
}
