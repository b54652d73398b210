// The first column of a pane is reserved for the room's own marks.
// Everything that a seat wrote is indented, so that it cannot imitate a decision, a tool call or the end of the task.
import { endingOf } from '../protocol/status.ts';
import { cutToWidth, widthOf } from '../text/width.ts';
import { t, type Phrase } from '../text/words.ts';
import type { Entry, EventOf, LineEntry, TerminalEntry, ToolEntry } from './entries.ts';
import { shorten, type Excerpt } from './excerpt.ts';
import type { Tally } from './folds.ts';
import type { Palette, Tone } from './palette.ts';
import { planRows } from './plan-rows.ts';
import { diffTone, label, readable, spread, wrapProse } from './rows.ts';
import { cutSpans, wrapCode, type Span } from './spans.ts';
import { diffColours } from './syntax.ts';
import { decisionLook, taskLook } from './wording.ts';

export const gutterColumns = 2;

export interface PaneStyle {
  columns: number;
  /** Shows all that is kept of every tool call. Otherwise the latest calls have a few lines, and the rest are folded. */
  zoomed: boolean;
  /** The task's folder. */
  folder: string;
  palette: Palette;
}

const whileFolded = { outputLines: 3, diffLines: 8, planRows: 5 };

/** Answers and PTY output have layouts of their own. */
export function entryRows(entry: Exclude<Entry, TerminalEntry | LineEntry<'text'>>, style: PaneStyle): string[] {
  const { palette, columns } = style;
  switch (entry.type) {
    case 'brief':
      return lineRows(entry.text, 'quiet', style).map((row, index) =>
        entry.opens && index === 0 ? `${palette.accent('›')}${row.slice(1)}` : row,
      );
    case 'thinking':
      return lineRows(entry.text, 'thinking', style);
    case 'tool':
      return toolRows(entry, style);
    case 'decision': {
      const { glyph, word, tone } = decisionLook(entry);
      const verdict = cutToWidth(`${glyph} ${word}`, columns);
      const summary = label(withinFolder(entry.summary, style), columns - widthOf(verdict) - 2);
      return [
        palette[tone](verdict) + palette.quiet(summary && `: ${summary}`),
        ...indented(entry.rule ?? entry.reason, 'quiet', style),
      ];
    }
    case 'notice':
      return indented(entry.text, 'attention', style).map((row, index) =>
        index === 0 ? `${palette.attention('△')}${row.slice(1)}` : row,
      );
    case 'plan':
      return endedPlanRows(entry, style);
    case 'ended': {
      const { glyph, word, tone } = taskLook(entry);
      const code = entry.error && entry.error.code !== endingOf(entry) ? ` · ${entry.error.code}` : '';
      return [
        palette[tone](cutToWidth(`${glyph} ${word}${code}`, columns)),
        ...indented(entry.error?.message, 'plain', style),
      ];
    }
  }
}

/** One row for a run of finished calls. A run of a single call shows that call's own row. */
export function foldRow({ calls, failed, counts, firstCall }: Tally, style: PaneStyle): string {
  if (calls === 1) return callRow(firstCall, style).row;
  const { columns, palette } = style;
  const parts: [number, Phrase][] = [
    [counts.read, 'read {count} file|read {count} files'],
    [counts.search, 'searched once|searched {count} times'],
    [counts.command, 'ran {count} command|ran {count} commands'],
    [counts.edit, counts.read ? 'edited {count}' : 'edited {count} file|edited {count} files'],
    [counts.other, 'made {count} tool call|made {count} tool calls'],
  ];
  const told = parts.flatMap(([count, phrase]) => (count ? t(phrase, { count }) : []));
  const words = told.join(t(', ')) || t('made {count} tool call|made {count} tool calls', { count: calls });
  const failures = failed ? cutToWidth(` · ${t('{count} failed|{count} failed', { count: failed })}`, columns) : '';
  return palette.quiet(cutToWidth(`≡ ${words}`, columns - widthOf(failures))) + palette.bad(failures);
}

/** Once the turn is over, no step is current, and a completed plan shows only its count. */
function endedPlanRows({ steps }: EventOf<'plan'>, style: PaneStyle): string[] {
  const left = steps.map((step) => (step.state === 'current' ? { ...step, state: 'pending' as const } : step));
  const rows = left.every(({ state }) => state === 'done') ? 1 : whileFolded.planRows;
  return planRows(left, { ...style, rows: style.zoomed ? steps.length + 1 : rows });
}

/** Strips the task's folder, because a long path would lose its end, which is the part that matters. */
function withinFolder(summary: string, { folder }: PaneStyle): string {
  return summary.startsWith(`${folder}/`) ? summary.slice(folder.length + 1) : summary;
}

function lineRows(text: string, tone: Tone, { columns, palette }: PaneStyle): string[] {
  return wrapProse(readable(text), columns - gutterColumns).map((row) => `  ${palette[tone](row)}`);
}

function indented(text: string | undefined, tone: Tone, style: PaneStyle): string[] {
  if (!text) return [];
  const lines = text.trimEnd().split('\n');
  return lines.flatMap((line) => lineRows(line, tone, style));
}

function callRow(tool: ToolEntry, style: PaneStyle): { row: string; isCut: boolean } {
  const { columns, palette } = style;
  const result = toolResult(tool, palette);
  const room = columns - gutterColumns - (result ? widthOf(result) + 1 : 0);
  const name = label(tool.name, room);
  const summary = label(withinFolder(tool.summary, style), room - widthOf(name) - 1);
  const call = `${callMark(tool, palette)} ${palette.strong(name)}${summary && ` ${summary}`}`;
  return { row: result ? spread(call, result, columns) : call, isCut: summary.endsWith('…') };
}

function callMark({ outcome, isAbandoned }: ToolEntry, palette: Palette): string {
  if (outcome) return outcome.ok ? palette.good('✓') : palette.bad('✗');
  return isAbandoned ? palette.quiet('–') : palette.accent('●');
}

function toolRows(tool: ToolEntry, style: PaneStyle): string[] {
  const { zoomed } = style;
  const { diff, outcome } = tool;
  const { row, isCut } = callRow(tool, style);
  const rows = [row];
  if (zoomed && isCut) rows.push(...indented(tool.summary, 'plain', style));
  if (diff) rows.push(...diffRows(diff, tool.summary, style));
  // A successful edit shows only its diff, and not its output.
  if (outcome && !(diff && outcome.ok)) {
    const shown = zoomed ? outcome.output : shorten(outcome.output, 'tail', whileFolded.outputLines);
    const lines = shown.lines.flatMap((line) => codeRows([{ text: readable(line), tones: ['quiet'] }], style));
    rows.push(...omission(shown.omitted, 'earlier', style), ...lines);
  }
  return rows;
}

function toolResult({ diff, outcome }: ToolEntry, palette: Palette): string {
  if (outcome?.exitCode) return palette.bad(t('exit {code}', { code: outcome.exitCode }));
  if (outcome && !outcome.ok) return palette.bad(t('failed'));
  return diff ? `${palette.good(`+${diff.added}`)} ${palette.bad(`-${diff.removed}`)}` : '';
}

function diffRows({ lines, omitted }: Excerpt, path: string, style: PaneStyle): string[] {
  const firstChange = lines.findIndex((line) => diffTone(line) !== 'quiet');
  const first = style.zoomed ? 0 : Math.max(0, firstChange);
  const end = style.zoomed ? lines.length : Math.min(lines.length, first + whileFolded.diffLines);
  // Include a few lines past the visible ones, so that a removed line can be paired with the line that replaces it.
  const colours = diffColours(lines.slice(0, end + whileFolded.diffLines), path);
  const rows = lines.slice(first, end).flatMap((_, index) => codeRows(colours(first + index), style));
  return [...rows, ...omission(omitted + lines.length - end, 'more', style)];
}

function codeRows(spans: Span[], { columns, zoomed, palette }: PaneStyle): string[] {
  const room = columns - gutterColumns;
  return (zoomed ? wrapCode(spans, room, palette) : [cutSpans(spans, room, palette)]).map((row) => `  ${row}`);
}

function omission(count: number, which: 'more' | 'earlier', { columns, palette }: PaneStyle): string[] {
  const phrase: Phrase =
    which === 'more' ? '… {count} more line|… {count} more lines' : '… {count} earlier line|… {count} earlier lines';
  const words = t(phrase, { count });
  return count ? [palette.quiet(cutToWidth(`  ${words}`, columns))] : [];
}
