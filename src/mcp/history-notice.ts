import { historyWarning } from '../settings/history-warning.ts';
import { abridged, jsonBytes } from '../text/bytes.ts';

const longest = 2000;

/** Passes history warnings to the boss, because some people only ever talk to their boss. */
export class HistoryNotice {
  private told?: string;

  constructor(private readonly home: string) {}

  /** Returns each warning once, for the first reply that has room for it. */
  take(roomBytes: number): string | undefined {
    const warning = historyWarning(this.home);
    if (warning === undefined || warning === this.told) return undefined;
    const notice = `Tell the person this, which \`seatmux doctor\` also shows:\n${abridged(warning, longest)}`;
    if (jsonBytes({ notice }) > roomBytes) return undefined;
    this.told = warning;
    return notice;
  }
}
