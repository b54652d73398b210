import { limits } from '../../protocol/limits.ts';

/** A turn's answer as it streams: the last run of text that no tool call interrupted. */
export class AnswerText {
  private text = '';
  private bytes = 0;
  private interrupted = false;

  add(piece: string): void {
    if (this.interrupted && piece.trim() !== '') this.replace('');
    if (this.isOverLimit) return;
    this.text += piece;
    this.bytes += Buffer.byteLength(piece);
  }

  /** Keeps the text until more follows, as a turn may end on a tool call. */
  interrupt(): void {
    this.interrupted = true;
  }

  /** For a CLI that reports its final answer itself. */
  replace(text: string): void {
    this.text = text;
    this.bytes = Buffer.byteLength(text);
    this.interrupted = false;
  }

  get isOverLimit(): boolean {
    return this.bytes > limits.answerBytes;
  }

  tail(length: number): string {
    return this.text.slice(-length).replace(/^[\udc00-\udfff]/, '');
  }

  /** Cut to the size limit, at a character boundary. */
  whole(): string {
    if (!this.isOverLimit) return this.text;
    const { read } = new TextEncoder().encodeInto(this.text, new Uint8Array(limits.answerBytes));
    return this.text.slice(0, read);
  }
}
