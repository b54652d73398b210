import { limits } from '../../../protocol/limits.ts';

/**
 * A turn's answer, for the cases that the supervisor cannot read off the stream: a hook or a finished subagent makes
 * the model go on after it has answered, or a subagent's calls cut into its text.
 */
export class TurnAnswer {
  /** Those that were complete when something made the model go on. */
  private readonly kept: string[] = [];
  /** The last run of text that no call of the model's own interrupted. */
  private last = '';
  private isInterrupted = false;
  private hasSubagentCalls = false;

  /** Undefined where the stream gives the same. */
  get output(): string | undefined {
    if (this.kept.length === 0 && !this.hasSubagentCalls) return undefined;
    return [...this.kept, this.last].join('\n\n').trimEnd();
  }

  /** Returns the text to show, which begins a paragraph if it follows a kept answer at once. */
  add(text: string): string {
    const follows = this.kept.length > 0 && this.last === '' && !this.isInterrupted;
    if (this.isInterrupted && text.trim() !== '') [this.last, this.isInterrupted] = ['', false];
    // The supervisor fails a turn whose answer is this long, but text comes until the process has ended.
    if (this.last.length <= limits.answerBytes) this.last += text;
    return follows ? `\n\n${text}` : text;
  }

  noteCall(by: 'model' | 'subagent'): void {
    if (by === 'model') this.isInterrupted = true;
    else this.hasSubagentCalls = true;
  }

  /** What the model says from here on is added to the answer, and does not replace it. */
  keep(): void {
    if (this.last.trim() !== '') this.kept.push(this.last);
    this.last = '';
  }
}
