import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Refusal } from '../../../src/protocol/refusal.ts';
import { boardText, readBoardRows } from '../../../src/features/teams/files/board.ts';
import { readDepartments, withCells } from '../../../src/features/teams/files/department-table.ts';
import { flatValues, frontMatterText, readFrontMatter } from '../../../src/features/teams/files/front-matter.ts';
import { readInbox, withDone, withEntry } from '../../../src/features/teams/files/inbox.ts';
import { isoWeek } from '../../../src/features/teams/files/log.ts';
import { pages } from '../../../src/features/teams/files/pages.ts';
import { partTitles } from '../../../src/features/teams/files/part-names.ts';
import { parseReport } from '../../../src/features/teams/files/report.ts';
import { readGlobs } from '../../../src/features/teams/files/role-file.ts';
import { safeLine } from '../../../src/text/safe-text.ts';
import { decodeText } from '../../../src/text/decode.ts';
import '../../input/seed.ts';

const source = (text: string) => ({ path: 'page.md', text });
const pieces = [
  '\n',
  '\r',
  '\r\n',
  '\u2028',
  '\n\n',
  '## [task] ',
  '## [待办] ',
  '[done] ',
  '- Node: other',
  '|',
  '\\',
  '`',
  '```',
  '<!--',
  '-->',
  '---',
  ': ',
  '\uff1a',
  ' ',
  '    ',
  '#',
  '"',
  '*',
  '$&',
  'a',
  '字',
  '\x1b[2J',
  '**Result:** ',
  '## May write',
];
const hostile = fc.array(fc.constantFrom(...pieces), { maxLength: 12 }).map((parts) => parts.join(''));

const saving = fc.record({
  bom: fc.constantFrom('', '\ufeff'),
  title: fc.constantFrom('', '# A title\n', '# A title\n\n', '\n\n'),
  ending: fc.constantFrom('\n', '\r\n', '\r'),
  hasLastEnding: fc.boolean(),
});
const saved = (text: string, { bom, title, ending, hasLastEnding }) =>
  decodeText(Buffer.from(bom + (title + text.trimEnd() + (hasLastEnding ? '\n' : '')).replaceAll('\n', ending)));

const columns = [
  ['Layer', 'management', 'execution'],
  ['Department', 'Lead', 'Development'],
  ['Role id', '`lead`', 'dev'],
  ['Session id', '-', 'abc'],
  ['Notification mode', '-', 'manual'],
  ['Status', 'active', 'retired'],
  ['My notes', 'a \\| b', ''],
];
const tableOf = (order: string[][], gap = '', spell = (text: string) => text) => {
  const [head, ...rows] = [0, 1, 2].map(
    (row) => `| ${order.map((cells) => (row ? cells[row] : spell(cells[0]))).join(' | ')} |\n`,
  );
  return `${head}|${' :-- |'.repeat(order.length)}\n${rows.join(gap)}`;
};
const messyTable = fc
  .tuple(
    fc.shuffledSubarray(columns, { minLength: columns.length }),
    fc.constantFrom('', '\n', '| | |\n'),
    fc.constantFrom(
      String,
      (text: string) => text.toUpperCase(),
      (text: string) => `**${text}**`,
    ),
    saving,
  )
  .map(([order, gap, spell, how]) => saved(tableOf(order, gap, spell), how));
const cleanRows = readDepartments(source(tableOf(columns)));

test('a department table reads the same however it was arranged and saved', () => {
  expect(cleanRows).toMatchObject([
    { id: 'lead', layer: 'management', sessionId: undefined, mode: undefined, isRetired: false },
    { id: 'dev', name: 'Development', sessionId: 'abc', mode: 'manual', isRetired: true },
  ]);
  fc.assert(fc.property(messyTable, (text) => void expect(readDepartments(source(text))).toEqual(cleanRows)));
});

test('setting a cell changes only that cell, whatever is put in it', () => {
  fc.assert(
    fc.property(messyTable, hostile, (text, typed) => {
      expect(withCells(source(text), 'dev', { session: 'xyz' }, 'en')).toBe(text.replace('abc', 'xyz'));
      const rows = readDepartments(source(withCells(source(text), 'dev', { job: `x${typed}x` }, 'en')));
      expect(rows).toEqual([cleanRows[0], { ...cleanRows[1], job: safeLine(`x${typed}x`) }]);
    }),
  );
});

test.each([
  ['| execution |', '| excution |', /line 4: the layer "excution".*Did you mean "execution"/],
  ['| manual |', '| sometimes |', /line 4: the notification mode "sometimes"/],
  ['| dev |', '| LEAD |', /line 4: "lead" is on line 3 already/],
  ['| dev |', '| ../dev |', /line 4: the role id/],
  ['Development', '../../elsewhere', /line 4: the name/],
  ['a \\| b', 'a | b', /line 3: this row has 8 cells/],
  ['Role id', 'Who', /line 1: there is no table with the columns/],
])('a table with %s turned into %s is refused with its line and cause', (from, to, message) => {
  expect(() => readDepartments(source(tableOf(columns).replace(from, to)))).toThrow(message);
});

test('an inbox reads the same however it was saved, and templates are not entries', () => {
  const text =
    '## \u3010待办\u3011一\n- 节点\uff1a`A`\n\n<!--\n## [task] no\n-->\n```\n## [task] no\n```\n##\uff3bURGENT\uff3d two\n* **Node:** b\n## [done] [report] three\n## Notes\n- Node: c';
  fc.assert(
    fc.property(saving, (how) => {
      expect(readInbox(saved(text, how))).toMatchObject([
        { kind: 'task', title: '一', node: 'a', isDone: false },
        { kind: 'urgent', title: 'two', node: 'b', isDone: false },
        { kind: 'report', title: 'three', isDone: true },
      ]);
    }),
  );
});

test('a new entry is one entry, on its own node, and closing it adds only its tag', () => {
  fc.assert(
    fc.property(hostile, saving, hostile, hostile, (earlier, how, title, typed) => {
      const before = saved(earlier, how);
      const fields: [never, string | string[]][] = [
        ['brief', typed],
        ['failure_paths', [typed, title]],
        ['node', 'mine'],
      ] as never;
      const after = withEntry(source(before), { kind: 'report', title, fields }, 'en');
      expect(after.startsWith(before)).toBe(true);
      const entries = readInbox(after);
      expect(entries).toHaveLength(readInbox(before).length + 1);
      expect(entries.at(-1)).toMatchObject({ kind: 'report', node: 'mine', isDone: false });
      expect(withDone(after, ({ node }) => node === 'mine', 'en')).toBe(
        after.replace('## [report]', '## [done] [report]'),
      );
    }),
    { numRuns: 500 },
  );
});

test('no title forges a row of the board, or a key of front matter', () => {
  fc.assert(
    fc.property(hostile, fc.constantFrom('en', 'zh'), (title, language) => {
      const row = { node: 'a', title, state: 'held' as const, marks: ['high_risk' as const], acceptance_exit: 'x' };
      expect(readBoardRows(source(boardText([row], language)))).toEqual([{ ...row, title: safeLine(title) }]);
      const front = readFrontMatter(source(frontMatterText({ summary: title, status: 'done' })));
      expect(flatValues(front)).toEqual({ summary: safeLine(title), status: 'done' });
    }),
    { numRuns: 500 },
  );
});

test('any text is read, or refused with a line', () => {
  fc.assert(
    fc.property(hostile, hostile, (first, second) => {
      for (const read of [parseReport, readGlobs, readDepartments]) {
        try {
          read(source(`---\n${first}\n---\n${second}`));
        } catch (error) {
          expect(error).toBeInstanceOf(Refusal);
          expect(error.message).toMatch(/^page\.md, line [1-9]/);
        }
      }
    }),
    { numRuns: 500 },
  );
});

test('front matter is read as it was meant', () => {
  const text = '---\nRelated Task\uff1a007\nsummary: Fixed: the form\ntags\uff1a\u3010a\uff0cb\u3011\nstatus:no\n---\n';
  fc.assert(
    fc.property(saving, (how) => {
      const { values } = readFrontMatter(source(saved(text, how)));
      expect(values).toEqual({ related_task: '007', summary: 'Fixed: the form', tags: ['a', 'b'], status: 'no' });
    }),
  );
  expect(() => readFrontMatter(source('---\nstatus: done\nStatus: blocked\n---'))).toThrow(/line 3: .*unique/);
  expect(() => readFrontMatter(source('\n---\nstatus: done\n'))).toThrow(/line 2: .*does not end/);
});

const itemsIn = (text: string) =>
  Object.fromEntries(Object.entries(parseReport(source(text)).parts).map(([name, { items }]) => [name, items]));

test.each([
  ['headings', '# Report\n## 1. OUTPUTS (paths)\n- a\n- b\n### Not verified\nx\n## Notes\nz\n## Result: pass'],
  ['bold labels', '**Outputs:**\n- a\n- b\n**Not verified**: x\n**Notes:** z\n\n**Result:** pass'],
  ['items', '- Outputs:\n  - a\n  - b\n- **Not verified:** x\n- Notes: z\n- Result: pass'],
  ['Chinese', '## 一\u3001产出路径\n1. a\n2. b\n\n未验证项\uff1ax\n## 结论\n\npass'],
  ['front matter', '---\noutputs: [a, b]\nNot-verified: x\nresult: pass\n---'],
])("a report's parts can be %s", (_, text) => {
  fc.assert(
    fc.property(saving, (how) => {
      expect(itemsIn(saved(text, how))).toEqual({ outputs: ['a', 'b'], not_verified: ['x'], result: ['pass'] });
    }),
    { numRuns: 20 },
  );
});

test('a part inside another takes nothing from it that it should keep', () => {
  const text = `## Mistakes check\n- Result: none apply\n## Layers verified\n- engine\n- Not covered: interface
## Findings\n### P3 slow\n**Impact:** a wait\n### P1 crash\n## Start command\n\`\`\`sh\nnpm start\n\`\`\`\n## Findings\n## Result\nfail`;
  expect(itemsIn(text)).toEqual({
    mistakes_check: ['Result: none apply'],
    layers_verified: ['engine'],
    layers_not_covered: ['interface'],
    findings: ['P3 slow\n**Impact:** a wait', 'P1 crash'],
    impact: ['a wait'],
    start_command: ['npm start'],
    result: ['fail'],
  });
});

test.each(['en', 'zh'] as const)(
  'the %s forms show every part, and count as empty until they are filled',
  (language) => {
    const forms = [...pages[language].templates.matchAll(/```markdown\n([^]*?)```/g)].map(([, form]) => form);
    const report = forms.filter((form) => !form.startsWith('## [')).join('\n');
    expect(itemsIn(`${report}\n## Outputs\n- <path>\n- TODO`)).toEqual({});
    const filled = itemsIn(report.replace(/<!--.*-->/g, 'filled'));
    const older = ['result', 'log_receipt'];
    expect([...Object.keys(filled), ...older].sort()).toEqual(Object.keys(partTitles[language]).sort());
    expect(readInbox(forms[0])).toMatchObject([{ kind: 'task', node: 'login-form' }]);
  },
);

test('a week belongs to the year of its Thursday', () => {
  const days = [new Date(2027, 0, 3), new Date(2027, 0, 4), new Date(2024, 11, 30)];
  expect(days.map(isoWeek)).toEqual(['2026-W53', '2027-W01', '2025-W01']);
});
