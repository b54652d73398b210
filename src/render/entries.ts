// The entries of a transcript: its events, joined up and cut to size.
import { endedWell } from '../protocol/status.ts';
import { kindOfCall, type ToolKind, type TranscriptEvent } from '../protocol/transcript.ts';
import { detached, excerpt, sizeOf, type Excerpt } from './excerpt.ts';
import type { Line } from './markdown/lines.ts';
import { longestPiece } from './rows.ts';

export type EventOf<Type> = Extract<TranscriptEvent, { type: Type }>;

/** One line of streamed text. `opens` marks the first line after an entry of another type. */
export type LineEntry<Type = 'brief' | 'text' | 'thinking'> = Type extends string
  ? Line & { type: Type; opens: boolean }
  : never;

export interface ToolEntry {
  type: 'tool';
  id: string;
  name: string;
  kind: ToolKind;
  summary: string;
  diff?: Excerpt & { added: number; removed: number; files: string[] };
  outcome?: { ok: boolean; exitCode?: number; output: Excerpt };
  /** The turn ended before the call finished. */
  isAbandoned?: boolean;
}

/** An unbroken run of PTY output. `dropped` counts the characters that came before `text`. */
export interface TerminalEntry {
  type: 'terminal';
  run: symbol;
  text: string;
  dropped: number;
}

/** Entries are replaced and never changed, so that rows can be cached by entry. */
export type Entry = LineEntry | ToolEntry | TerminalEntry | EventOf<'decision' | 'notice' | 'plan' | 'ended'>;

const kept = { diffLines: 400, outputLines: 40 };

export function isLine(entry: Entry): entry is LineEntry {
  return entry.type === 'brief' || entry.type === 'text' || entry.type === 'thinking';
}

export function wentWell({ status, outcome = 'unchecked' }: EventOf<'ended'>): boolean {
  return status === 'succeeded' && endedWell(outcome);
}

export function startOf(text: string): string {
  return text.length > longestPiece ? `${detached(text.slice(0, longestPiece))}…` : text;
}

export function toolEntry(event: EventOf<'tool_started'>): ToolEntry {
  const { id, name, summary, diff } = event;
  const entry: ToolEntry = {
    type: 'tool',
    id,
    name: startOf(name),
    kind: kindOfCall(event),
    summary: startOf(summary),
  };
  if (!diff) return entry;
  const added = diff.match(/^\+(?!\+\+ )/gm)?.length ?? 0;
  const removed = diff.match(/^-(?!-- )/gm)?.length ?? 0;
  const headings = [...diff.matchAll(/^--- (.*)\n\+\+\+ (.*)$/gm)];
  const files = headings.map(([, from = '', to = '']) => detached(to === '/dev/null' ? from : to));
  return { ...entry, diff: { ...excerpt(diff, 'head', kept.diffLines), added, removed, files } };
}

export function outcomeOfCall({ ok, output, exit_code }: EventOf<'tool_finished'>): ToolEntry['outcome'] {
  return { ok, exitCode: exit_code, output: excerpt(output, 'tail', kept.outputLines) };
}

export function charactersOf(entry: Entry): number {
  switch (entry.type) {
    case 'tool':
      return (
        entry.summary.length +
        (entry.diff ? sizeOf(entry.diff) : 0) +
        (entry.outcome ? sizeOf(entry.outcome.output) : 0)
      );
    case 'decision':
      return entry.summary.length + (entry.reason?.length ?? 0) + (entry.rule?.length ?? 0);
    case 'plan':
      return entry.steps.reduce((sum, { text }) => sum + text.length, 0);
    case 'ended':
      return entry.error?.message.length ?? 0;
    default:
      return entry.text.length;
  }
}
