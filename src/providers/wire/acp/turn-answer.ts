import { limits } from '../../../protocol/limits.ts';

/**
 * A turn's answer, for the cases where the supervisor cannot derive it from the stream: a hook or a finished subagent
 * makes the model continue after it has answered, or a subagent's calls interrupt its text.
 */
export class TurnAnswer {
  /** Earlier answers, each complete when something made the model continue. */
  private readonly kept: string[] = [];
  /** The last run of text that none of the main model's tool calls interrupted. */
  private last = '';
  private isInterrupted = false;
  private hasSubagentCalls = false;

  /** Undefined if the supervisor would derive the same answer from the stream. */
  get output(): string | undefined {
    if (this.kept.length === 0 && !this.hasSubagentCalls) return undefined;
    return [...this.kept, this.last].join('\n\n').trimEnd();
  }

  /** Returns the text to show, with a paragraph break in front if it directly follows a kept answer. */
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

  /** Keeps the answer so far, so that later text is appended to it and does not replace it. */
  keep(): void {
    if (this.last.trim() !== '') this.kept.push(this.last);
    this.last = '';
  }
}
