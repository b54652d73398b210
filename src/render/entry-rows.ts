// The first column of a pane belongs to the room. All that a seat wrote is indented, so it cannot pass for a
// decision, a tool call or the end of the task.
import { endingOf } from '../protocol/status.ts';
import { cutToWidth, widthOf } from '../text/width.ts';
import { t, type Phrase } from '../text/words.ts';
import { shorten, type Excerpt } from './excerpt.ts';
import type { Palette, Tone } from './palette.ts';
import { diffTone, label, readable, spread, wrapExactly, wrapProse } from './rows.ts';
import type { Entry, LineEntry, TerminalEntry, ToolEntry } from './transcript.ts';
import { decisionLook, taskLook } from './wording.ts';

export const gutterColumns = 2;

export interface PaneStyle {
  columns: number;
  /** A zoomed pane shows all that is kept of a tool call. A tile shows a few lines. */
  zoomed: boolean;
  /** The task's folder. */
  folder: string;
  palette: Palette;
}

const inTile = { outputLines: 3, diffLines: 8 };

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
        index === 0 ? `${palette.attention('!')}${row.slice(1)}` : row,
      );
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

/** A long path would be cut at its end, which is the part that matters. */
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

function toolRows(tool: ToolEntry, style: PaneStyle): string[] {
  const { columns, zoomed, palette } = style;
  const { diff, outcome } = tool;
  const result = toolResult(tool, palette);
  const room = columns - gutterColumns - (result ? widthOf(result) + 1 : 0);
  const name = label(tool.name, room);
  const summary = label(withinFolder(tool.summary, style), room - widthOf(name) - 1);
  const glyph = outcome ? palette[outcome.ok ? 'good' : 'bad']('●') : palette.accent('○');
  const call = `${glyph} ${palette.strong(name)}${summary && ` ${summary}`}`;

  const rows = [result ? spread(call, result, columns) : call];
  if (zoomed && summary.endsWith('…')) rows.push(...indented(tool.summary, 'plain', style));
  if (diff) {
    const shown = zoomed ? diff : shorten(withoutHeaders(diff), 'head', inTile.diffLines);
    rows.push(...excerptRows(shown, diffTone, style), ...omission(shown, 'more', style));
  }
  // An edit that worked has said it all with its diff.
  if (outcome && !(diff && outcome.ok)) {
    const shown = zoomed ? outcome.output : shorten(outcome.output, 'tail', inTile.outputLines);
    rows.push(...omission(shown, 'earlier', style), ...excerptRows(shown, () => 'quiet', style));
  }
  return rows;
}

function toolResult({ diff, outcome }: ToolEntry, palette: Palette): string {
  if (outcome?.exitCode) return palette.bad(t('exit {code}', { code: outcome.exitCode }));
  if (outcome && !outcome.ok) return palette.bad(t('failed'));
  return diff ? `${palette.good(`+${diff.added}`)} ${palette.bad(`-${diff.removed}`)}` : '';
}

function withoutHeaders({ lines, omitted }: Excerpt): Excerpt {
  const firstChange = lines.findIndex((line) => diffTone(line) !== 'quiet');
  return { lines: lines.slice(Math.max(0, firstChange)), omitted };
}

function excerptRows({ lines }: Excerpt, toneOf: (line: string) => Tone, style: PaneStyle): string[] {
  const columns = style.columns - gutterColumns;
  return lines.flatMap((line) => {
    const text = readable(line);
    const rows = style.zoomed ? wrapExactly(text, columns) : [cutToWidth(text, columns)];
    return rows.map((row) => `  ${style.palette[toneOf(text)](row)}`);
  });
}

function omission({ omitted: count }: Excerpt, which: 'more' | 'earlier', { columns, palette }: PaneStyle): string[] {
  const phrase: Phrase =
    which === 'more' ? '… {count} more line|… {count} more lines' : '… {count} earlier line|… {count} earlier lines';
  const words = t(phrase, { count });
  return count ? [palette.quiet(cutToWidth(`  ${words}`, columns))] : [];
}
