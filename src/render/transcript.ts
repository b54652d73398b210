import type { ContextUse, TranscriptEvent } from '../protocol/transcript.ts';
import { t } from '../text/words.ts';
import { charactersOf, outcomeOfCall, startOf, toolEntry, wentWell } from './entries.ts';
import type { Entry, EventOf, LineEntry } from './entries.ts';
import { detached } from './excerpt.ts';
import { Folds } from './folds.ts';
import { atStart, blockAfter } from './markdown/lines.ts';
import { piecesOf } from './rows.ts';
import { nameOf } from './wording.ts';

export interface Bounds {
  entries: number;
  characters: number;
}

/** The latest task of the thread. */
interface Turn {
  /** The number of its first entry. */
  readonly first: number;
  /** The last text that no tool call interrupted. */
  answer?: { first: number; end: number };
  isAnswering?: boolean;
  /** The plan of a running turn. When the turn ends, the plan becomes an entry. */
  plan?: EventOf<'plan'>;
  ended?: EventOf<'ended'>;
}

const inPane: Bounds = { entries: 5000, characters: 1024 * 1024 };
const keptOfTerminalRun = 32 * 1024;

/** The end of one thread's transcript, bounded in size and independent of any width. */
export class Transcript {
  /** The number of the oldest entry that is still kept. An entry keeps its number, so earlier turns count below zero. */
  first = 0;
  /** Entries have been dropped from the start of the transcript. */
  isCut = false;
  turn: Turn = { first: 0 };
  /** The latest plan, from any turn. */
  plan?: EventOf<'plan'>;
  context?: ContextUse;
  readonly folds = new Folds((number) => this.at(number));
  private entries: Entry[] = [];
  private characters = 0;
  private hasEarlierTurns = false;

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

  /** `closing` holds events that the room itself adds, so their text does not count as the seat's answer. */
  add(events: TranscriptEvent[], closing: TranscriptEvent[] = []): void {
    for (const event of events) this.addEvent(event);
    const { answer } = this.turn;
    for (const event of closing) this.addEvent(event);
    this.turn.answer = answer;
    this.keepToBounds();
  }

  /** What is added next belongs to a follow-up. */
  beginTurn(): void {
    this.turn = { first: this.end };
    this.hasEarlierTurns = true;
  }

  /** Forgets the latest turn, for a new snapshot of it. */
  restartTurn(): void {
    const { first } = this.turn;
    for (const entry of this.entries.splice(Math.max(0, first - this.first))) this.characters -= charactersOf(entry);
    this.folds.dropFrom(first);
    this.first = Math.min(this.first, first);
    this.isCut &&= this.hasEarlierTurns;
    this.turn = { first: this.end };
  }

  /** Adds the turn that came before the oldest. */
  prepend(events: TranscriptEvent[]): void {
    if (this.isCut) return;
    const earlier = new Transcript(this.bounds);
    earlier.add(events);
    this.folds.prepend(earlier.folds, this.first - earlier.end);
    this.first -= earlier.entries.length;
    this.entries = [...earlier.entries, ...this.entries];
    this.characters += earlier.characters;
    this.isCut = earlier.isCut;
    this.hasEarlierTurns = true;
    this.plan ??= earlier.plan;
    this.context ??= earlier.context;
    this.keepToBounds();
  }

  private keepToBounds(): void {
    let count = 0;
    for (const entry of this.entries) {
      if (this.entries.length - count <= this.bounds.entries && this.characters <= this.bounds.characters) break;
      this.characters -= charactersOf(entry);
      count++;
    }
    if (count === 0) return;
    this.entries.splice(0, count);
    this.first += count;
    this.isCut = true;
    this.folds.dropBefore(this.first);
  }

  private addEvent(event: TranscriptEvent): void {
    switch (event.type) {
      case 'text':
        return this.addToAnswer(event.text);
      case 'brief':
      case 'thinking':
        return this.addToStream(event.type, event.text);
      case 'steer':
        this.turn.isAnswering = false;
        this.put({ type: 'notice', text: t('A message from {author}:', { author: nameOf(event.by) }) });
        return this.addToStream('brief', event.text);
      case 'terminal':
        return this.addToTerminal(event.text);
      case 'tool_started':
        return this.addCall(toolEntry(event));
      case 'tool_finished':
        return this.finishCall(event);
      case 'decision':
        return this.put({ ...event, summary: startOf(event.summary), reason: event.reason && startOf(event.reason) });
      case 'plan':
        return void (this.plan = this.turn.plan = event);
      case 'context':
        return void (this.context = { used: event.used, size: event.size });
      case 'notice':
        return this.put({ ...event, text: startOf(event.text) });
      case 'ended':
        return this.endTurn(event);
    }
  }

  private addToAnswer(text: string): void {
    const { turn } = this;
    const first = turn.isAnswering && turn.answer ? turn.answer.first : this.end;
    this.addToStream('text', text);
    turn.answer = { first, end: this.end };
    turn.isAnswering = true;
  }

  private addToStream(type: LineEntry['type'], text: string): void {
    const last = this.lastOfTurn;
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
    // Both cuts leave more than the bounds allow,
    // so that `add` drops entries too and the pane says the start is missing.
    const tail = whole.length > characters ? detached(whole.slice(-2 * characters)) : whole;
    for (const line of tail.split('\n').slice(-entries - 1)) {
      const pieces = piecesOf(line);
      pieces.forEach((piece, at) => putLine(piece, at < pieces.length - 1));
    }
  }

  private addToTerminal(text: string): void {
    const last = this.lastOfTurn;
    const open = last?.type === 'terminal' ? last : undefined;
    const joined = (open?.text ?? '') + text;
    const excess = joined.length > 2 * keptOfTerminalRun ? joined.length - keptOfTerminalRun : 0;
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

  private addCall(call: Entry): void {
    this.turn.isAnswering = false;
    this.put(call);
    this.folds.noteStart(this.end - 1);
  }

  private finishCall(event: EventOf<'tool_finished'>): void {
    const { id } = event;
    const outcome = outcomeOfCall(event);
    // Search only this turn, because some CLIs reuse call ids in each turn.
    const index = this.entries.findLastIndex((entry) => entry.type === 'ended' || ('id' in entry && entry.id === id));
    const started = this.entries[index];
    // A snapshot can begin between a call and its outcome.
    if (started?.type !== 'tool')
      return this.addCall({ type: 'tool', id, name: t('An earlier tool call'), kind: 'other', summary: '', outcome });
    this.put({ ...started, outcome }, index);
    this.folds.noteFinish(this.first + index);
  }

  private endTurn(event: EventOf<'ended'>): void {
    const { turn, entries } = this;
    for (let index = entries.length - 1; index >= 0 && entries[index]!.type !== 'ended'; index--) {
      const entry = entries[index]!;
      if (entry.type === 'tool' && !entry.outcome) this.put({ ...entry, isAbandoned: true }, index);
    }
    this.folds.noteEnd(wentWell(event));
    if (turn.plan) this.put(turn.plan);
    this.put({ ...event, error: event.error && { ...event.error, message: startOf(event.error.message) } });
    Object.assign(turn, { plan: undefined, isAnswering: false, ended: event });
  }

  private get lastOfTurn(): Entry | undefined {
    return this.end > this.turn.first ? this.entries.at(-1) : undefined;
  }

  private put(entry: Entry, index = this.entries.length): void {
    const replaced = this.entries[index];
    this.characters += charactersOf(entry) - (replaced ? charactersOf(replaced) : 0);
    this.entries[index] = entry;
  }
}
