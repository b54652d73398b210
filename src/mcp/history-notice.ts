import { historyWarning } from '../settings/history-warning.ts';
import { abridged, jsonBytes } from '../text/bytes.ts';

const longest = 2000;

/** A person who only ever talks to their boss hears through it that something has happened to the history. */
export class HistoryNotice {
  private told?: string;

  constructor(private readonly home: string) {}

  /** Each warning is given once, in the first reply that has room for it. */
  take(roomBytes: number): string | undefined {
    const warning = historyWarning(this.home);
    if (warning === undefined || warning === this.told) return undefined;
    const notice = `Tell the person this, which \`seatmux doctor\` also shows:\n${abridged(warning, longest)}`;
    if (jsonBytes({ notice }) > roomBytes) return undefined;
    this.told = warning;
    return notice;
  }
}
