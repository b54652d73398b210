import type { ContextUse, TranscriptEvent } from '../protocol/transcript.ts';
import { t } from '../text/words.ts';
import { detached, excerpt, sizeOf, type Excerpt } from './excerpt.ts';
import { atStart, blockAfter, type Line } from './markdown/lines.ts';
import { longestPiece, piecesOf } from './rows.ts';
import { nameOf } from './wording.ts';

type EventOf<Type> = Extract<TranscriptEvent, { type: Type }>;

/** One line of a stream. `opens` marks the first after anything else. */
export type LineEntry<Type = 'brief' | 'text' | 'thinking'> = Type extends string
  ? Line & { type: Type; opens: boolean }
  : never;

export interface ToolEntry {
  type: 'tool';
  id: string;
  name: string;
  summary: string;
  diff?: Excerpt & { added: number; removed: number };
  outcome?: { ok: boolean; exitCode?: number; output: Excerpt };
}

/** An unbroken run of PTY output. `dropped` counts the characters that came before `text`. */
export interface TerminalEntry {
  type: 'terminal';
  run: symbol;
  text: string;
  dropped: number;
}

/** Entries are replaced and never changed, so that rows can be cached by entry. */
export type Entry = LineEntry | ToolEntry | TerminalEntry | EventOf<'decision' | 'notice' | 'ended'>;

export interface Bounds {
  entries: number;
  characters: number;
}

const inPane: Bounds = { entries: 5000, characters: 1024 * 1024 };
const kept = {
  terminalRun: 32 * 1024,
  diffLines: 400,
  outputLines: 40,
};

/** The end of one task's transcript, bounded in size and independent of any width. */
export class Transcript {
  /** The number of the oldest entry that is still kept. */
  first = 0;
  context?: ContextUse;
  private entries: Entry[] = [];
  private characters = 0;

  constructor(private readonly bounds = inPane) {}

  get end(): number {
    return this.first + this.entries.length;
  }

  at(number: number): Entry | undefined {
    return this.entries[number - this.first];
  }

  terminalRuns(): Set<symbol> {
    return new Set(this.entries.filter((entry) => entry.type === 'terminal').map((entry) => entry.run));
  }

  add(events: TranscriptEvent[]): void {
    for (const event of events) this.addEvent(event);
    let count = 0;
    for (const entry of this.entries) {
      if (this.entries.length - count <= this.bounds.entries && this.characters <= this.bounds.characters) break;
      this.characters -= charactersOf(entry);
      count++;
    }
    this.entries.splice(0, count);
    this.first += count;
  }

  private addEvent(event: TranscriptEvent): void {
    switch (event.type) {
      case 'brief':
      case 'text':
      case 'thinking':
        return this.addToStream(event.type, event.text);
      case 'steer':
        this.put({ type: 'notice', text: t('A message from {author}:', { author: nameOf(event.by) }) });
        return this.addToStream('brief', event.text);
      case 'terminal':
        return this.addToTerminal(event.text);
      case 'tool_started':
        return this.put(toolEntry(event));
      case 'tool_finished':
        return this.finishTool(event);
      case 'decision':
        return this.put({ ...event, summary: start(event.summary), reason: event.reason && start(event.reason) });
      case 'context':
        return void (this.context = { used: event.used, size: event.size });
      case 'plan':
        return;
      case 'notice':
        return this.put({ ...event, text: start(event.text) });
      case 'ended':
        return this.put({ ...event, error: event.error && { ...event.error, message: start(event.error.message) } });
    }
  }

  private addToStream(type: LineEntry['type'], text: string): void {
    const last = this.entries.at(-1);
    const open = last?.type === type ? last : undefined;
    let opens = open?.opens ?? true;
    let index = this.entries.length - (open ? 1 : 0);
    let block = open?.block ?? atStart;
    const putLine = (line: string, goesOn: boolean): void => {
      const entry = { type, text: line, opens, block };
      this.put(entry, index++);
      block = blockAfter(entry, goesOn);
      opens = false;
    };

    const { entries, characters } = this.bounds;
    const joined = (open?.text ?? '') + text;
    const whole = opens ? joined.replace(/^\n+/, '') : joined;
    // More than is kept passes both cuts, so that `add` drops some too and the pane says that the start is missing.
    const tail = whole.length > characters ? detached(whole.slice(-2 * characters)) : whole;
    for (const line of tail.split('\n').slice(-entries - 1)) {
      const pieces = piecesOf(line);
      pieces.forEach((piece, at) => putLine(piece, at < pieces.length - 1));
    }
  }

  private addToTerminal(text: string): void {
    const last = this.entries.at(-1);
    const open = last?.type === 'terminal' ? last : undefined;
    const joined = (open?.text ?? '') + text;
    const excess = joined.length > 2 * kept.terminalRun ? joined.length - kept.terminalRun : 0;
    this.put(
      {
        type: 'terminal',
        run: open?.run ?? Symbol(),
        text: excess ? detached(joined.slice(excess)) : joined,
        dropped: (open?.dropped ?? 0) + excess,
      },
      this.entries.length - (open ? 1 : 0),
    );
  }

  private finishTool({ id, ok, output, exit_code }: EventOf<'tool_finished'>): void {
    const outcome = { ok, exitCode: exit_code, output: excerpt(output, 'tail', kept.outputLines) };
    const index = this.entries.findLastIndex((entry) => entry.type === 'tool' && entry.id === id);
    const started = this.entries[index];
    // A snapshot can begin between a call and its outcome.
    if (started?.type === 'tool') this.put({ ...started, outcome }, index);
    else this.put({ type: 'tool', id, name: t('An earlier tool call'), summary: '', outcome });
  }

  private put(entry: Entry, index = this.entries.length): void {
    const replaced = this.entries[index];
    this.characters += charactersOf(entry) - (replaced ? charactersOf(replaced) : 0);
    this.entries[index] = entry;
  }
}

function start(text: string): string {
  return text.length > longestPiece ? `${detached(text.slice(0, longestPiece))}…` : text;
}

function toolEntry({ id, name, summary, diff }: EventOf<'tool_started'>): ToolEntry {
  const entry: ToolEntry = { type: 'tool', id, name: start(name), summary: start(summary) };
  if (!diff) return entry;
  const added = diff.match(/^\+(?!\+\+ )/gm)?.length ?? 0;
  const removed = diff.match(/^-(?!-- )/gm)?.length ?? 0;
  return { ...entry, diff: { ...excerpt(diff, 'head', kept.diffLines), added, removed } };
}

function charactersOf(entry: Entry): number {
  switch (entry.type) {
    case 'tool':
      return (
        entry.summary.length +
        (entry.diff ? sizeOf(entry.diff) : 0) +
        (entry.outcome ? sizeOf(entry.outcome.output) : 0)
      );
    case 'decision':
      return entry.summary.length + (entry.reason?.length ?? 0) + (entry.rule?.length ?? 0);
    case 'ended':
      return entry.error?.message.length ?? 0;
    default:
      return entry.text.length;
  }
}
