import type { Image, SeatEvent, SlashCommand } from '../provider.ts';

/** A turn that keeps its brief until the CLI can take it. */
export abstract class WireTurn {
  /** A message that the model has yet to be given. */
  waitingSteer?: string;
  private lastPiece?: { type: string; source: string; text: string };

  constructor(
    /** Undefined for a probe. */
    readonly brief: string | undefined,
    protected readonly emit: (event: SeatEvent) => void,
    readonly command?: SlashCommand,
    readonly images: Image[] = [],
  ) {}

  /** `source` identifies the message or the paragraph of reasoning. Text from a new source starts on a new line. */
  stream(type: 'text' | 'thinking', source: string, text: string): void {
    const last = this.lastPiece;
    const needsBreak = last?.type === type && last.source !== source && !last.text.endsWith('\n');
    this.lastPiece = { type, source, text };
    this.emit({ type, text: needsBreak ? `\n${text}` : text });
  }

  /** A tool call already separates the text before it from the text after it. */
  protected startTool(started: SeatEvent): void {
    this.lastPiece = undefined;
    this.emit(started);
  }
}
