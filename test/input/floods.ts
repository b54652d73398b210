// For each reader of outside text, the pieces that trouble it most when they are repeated.
import { blockCodeOf } from '../../src/providers/wire/failure.ts';
import { hunksOf } from '../../src/providers/wire/tool-text.ts';
import { snippetOf } from '../../src/features/history/snippet.ts';
import { resetTimeIn } from '../../src/core/roster/reset-time.ts';
import { parseClosingLines } from '../../src/core/tasks/closing-lines.ts';
import { experienceIn } from '../../src/features/teams/cards.ts';
import { parseReport } from '../../src/features/teams/files/report.ts';
import { judge } from '../../src/features/teams/reading/judge.ts';
import { wordsIn } from '../../src/features/teams/words.ts';
import { exportText } from '../../src/text/export-text.ts';
import { maskedJson, maskFor } from '../../src/text/mask.ts';
import { revealed, safeLine } from '../../src/text/safe-text.ts';
import { fold, patternFor, termsOf } from '../../src/text/search-terms.ts';
import { titleFrom } from '../../src/text/title.ts';
import { cutToWidth, widthOf } from '../../src/text/width.ts';
import { KeyReader } from '../../src/tui/input/key-reader.ts';
import { changesOf } from '../../src/tui/review/changes.ts';

/** A piece, or one with what stands before and after the run of it. */
type Piece = string | [before: string, piece: string, after?: string];

export function flood(piece: Piece, length: number): string {
  const [before, unit, after = '!'] = typeof piece === 'string' ? ['', piece] : piece;
  return before + unit.repeat(Math.floor(length / unit.length)) + after;
}

const mask = maskFor({ MY_TOKEN: 'aaaaaaab' });
const file = 'diff --git a/a b/a\n--- a/a\n+++ b/a\n';

function readKeys(text: string): void {
  const reader = new KeyReader(() => {});
  for (let at = 0; at < text.length; at += 1024) reader.read(text.slice(at, at + 1024));
  reader.close();
}

/** The text stands in each of the parts that are read most closely. */
async function readReport(text: string): Promise<void> {
  const parts = ['Findings', 'Layers verified', 'Exit reached', 'Entry point', 'Start command', 'Result'];
  const setting = {
    node: { marks: ['interface'] },
    turn: { purpose: 'audit', department: 'test' },
    words: wordsIn('en'),
  };
  const report = parseReport({ path: 'a.md', text: parts.map((part) => `## ${part}\n${text}\n`).join('') });
  experienceIn(report);
  await judge(report, setting);
}

export const floods: [name: string, mebibytes: number, read: (text: string) => unknown, pieces: Piece[]][] = [
  [
    'masking',
    16,
    mask,
    [
      'a',
      'token=',
      'token="',
      '://a:',
      'eyJ-',
      ['sk-', 'a'],
      ['密token=', 'a'],
      ['-----BEGIN PRIVATE KEY-----\naaaaaaaaaaaaaaaa', '\na'],
    ],
  ],
  ['masking a name', 4, (text) => maskedJson({ [text]: 'x' }, mask), ['_key']],
  ['safe text', 16, safeLine, [['\x1b', ';'], ['\x1b]', ';a'], ['\x1b[', '1;'], ['\x1b]', 'a'], '\x1b]a', ['密', ' ']]],
  ['revealing', 1, revealed, ['\u200b', ' ']],
  ['measuring', 0.25, (text) => [widthOf(text), cutToWidth(text, 80)], ['a\u0301', '\u200b', ['\x1b[', '1'], '🇨']],
  ['a title', 4, (text) => titleFrom(text, mask), ['\u0301', ' ']],
  ['closing lines', 16, parseClosingLines, ['Status: done\n', ['Status: done\nNot covered: a', '*'], '> ']],
  ['a reset time', 16, (text) => resetTimeIn(text, 0), ['retry 1:\n', 'resets_in_seconds']],
  ['an error', 16, blockCodeOf, ['exceeded your', 'status ']],
  ['an edit', 2, (text) => hunksOf(text, text.replaceAll('b', 'c')), ['b\n', `${'a\n'.repeat(2500)}b\n`]],
  ['the search index', 1, fold, [['a', '\u0301\u0316'], ['密', ' '], '密 ']],
  [
    'a search snippet',
    1,
    (text) => snippetOf(text, patternFor(termsOf('"a a a b" 密密码 ab')), mask),
    [['a', ' '], 'a ', ['密', '.']],
  ],
  [
    'an export',
    4,
    (output) => exportText({ title: output, invocation: { output, cwd: '/' }, transcript: [] }, 'markdown'),
    ['`', '` ', '\n'],
  ],
  [
    'a report',
    0.125,
    readReport,
    [['a', '`'], '.', 'P1 ', 'P1 a ', ' found', 'not ', 'no a ', '没', 'fail, ', 'a\n', '- P1\n', '"', ['a', ' '], '1'],
  ],
  ['the key reader', 1, readKeys, [['\x1b[200~', '\x1b[201'], ['\x1b[<', '1'], ['\x1b[', '1'], '\x1b[200~\x1b[201~']],
  [
    'a diff',
    4,
    (text) => changesOf(text, []),
    [
      file,
      [file, '@@ -1 +1 @@\n-a\n+b\n', ''],
      ['diff --git a/', ' b/'],
      [`${file}@@ -`, '1'],
      ['--- a', ' '],
      ['diff --git "', '\\"'],
      ['Index: a', ' '],
    ],
  ],
];
