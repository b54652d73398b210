// The files of a team that decide something: reports, write limits, settings, questions and progress.
// `test/teams/files/parsers.test.ts` has the tables, the inboxes and the front matter.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { turnLimits } from '../../src/features/teams/files/adoption/prose-limits.ts';
import { readInbox, withEntry } from '../../src/features/teams/files/inbox.ts';
import { withProgress } from '../../src/features/teams/files/progress.ts';
import { questionIn } from '../../src/features/teams/files/question-entry.ts';
import { parseReport } from '../../src/features/teams/files/report.ts';
import { globSections, readGlobs, withGlobs } from '../../src/features/teams/files/role-file.ts';
import { blindReviewCount, statedMode } from '../../src/features/teams/files/team-settings.ts';
import { judge } from '../../src/features/teams/reading/judge.ts';
import { wordsIn } from '../../src/features/teams/words.ts';
import { Refusal } from '../../src/protocol/refusal.ts';
import { attempt, joined, recasing, resaving, runs, slipping } from './typing.ts';

const source = (text: string) => ({ path: 'page.md', text });
const language = fc.constantFrom('en', 'zh');

const parts = [
  '## Layers verified\n- engine',
  '## Exit reached\nThe list shows the order.',
  '## Probes\n- An empty cart',
];
const audit = (fields: string[], sections: string[]) => `---\n${fields.join('\n')}\n---\n\n${sections.join('\n\n')}`;
const passing = ['status: done', 'verdict: pass', 'decision: none'];

async function passes(text: string): Promise<boolean> {
  const setting = { node: { marks: [] }, turn: { purpose: 'audit', department: 'test' }, words: wordsIn('en') };
  const { verdict, isBlocked, doubts, faults } = await judge(parseReport(source(text)), setting);
  return verdict === 'pass' && !isBlocked && doubts.length + faults.length === 0;
}

test('a clean audit passes in any order and letter case, and never with an open fault or a doubtful field', async () => {
  const shuffled = (all) => fc.shuffledSubarray(all, { minLength: all.length });
  const sections = shuffled([...parts, '## Findings\n- None']);
  const fault = fc
    .tuple(
      fc.constantFrom(
        '- %: the total is wrong',
        '\n### % The total is wrong',
        '1. **[%]** 金额算错',
        'The total is wrong (%).',
      ),
      fc.constantFrom('P0', 'P1', 'P2'),
    )
    .map(([form, grade]) => form.replace('%', grade));
  const against = fc.oneof(fault, fc.constantFrom('Verdict: fail', '**结论**：不通过', 'Status: blocked'));
  const verdict = fc.constantFrom(
    '',
    'pass?',
    'pass/fail',
    'pass, but it crashes',
    'mostly pass',
    '[pass, fail]',
    '<pass or fail>',
  );
  await fc.assert(
    fc.asyncProperty(
      fc.tuple(shuffled(passing), sections, recasing, resaving),
      fc.tuple(against, fc.nat(3), verdict),
      async ([fields, body, recase, resave], [line, at, doubtful]) => {
        const isPass = (...report) => passes(resave(recase(audit(...report))));
        expect(await isPass(fields, body)).toBe(true);
        expect(await isPass(fields, body.with(at, `${body[at]}\n${line}`))).toBe(false);
        expect(
          await isPass(
            fields.map((field) => field.replace('pass', doubtful)),
            body,
          ),
        ).toBe(false);
      },
    ),
  );
});

const globs = fc.subarray(['src/', '**/*.pem', 'docs/a b.md', 'app/(shop)/', '*.{js,ts}', '文档/', '.env', 'not/']);
const limits = fc.record({ may: globs, mayNot: globs }, { noNullPrototype: true });

test("a role file's limits are read as they were written, and can be changed to any others", () => {
  fc.assert(
    fc.property(limits, limits, language, resaving, (first, second, words, resave) => {
      const text = resave(`# Role\n\n${globSections(first, words)}`);
      expect(readGlobs(source(text))).toEqual(first);
      const { may, mayNot } = readGlobs(source(withGlobs(source(text), second, words)));
      expect([may.sort(), mayNot.sort()]).toEqual([second.may.toSorted(), second.mayNot.toSorted()]);
    }),
  );
});

test('a slip in a role file never turns a ban into a permission, or drops it unnoticed', () => {
  const title = fc.constantFrom('## May not write', '**Must not edit:**', '## 禁写路径', 'May not write\n---');
  const item = fc.constantFrom('- `keys/`', '* keys/ (ask first)', '1. "keys/"', 'keys/');
  fc.assert(
    fc.property(title, item, slipping(...'#*-`: x'), resaving, (heading, line, slip, resave) => {
      const warnings = [];
      const text = resave(`## May write\n\n- \`**\`\n\n${slip(heading)}\n${line}`);
      const { value, error } = attempt(() => readGlobs(source(text), (...warning) => warnings.push(warning)));
      if (error) return void expect(error).toBeInstanceOf(Refusal);
      expect(value.may, text).not.toContain('keys/');
      if (warnings.length === 0) expect(value.mayNot, text).toContain('keys/');
    }),
    { numRuns: runs * 3 },
  );
});

test('a path that the prose of an adopted team rules out is never allowed', () => {
  const paths = fc.subarray(['src/keys/', 'pay/', 'docs/spec.md'], { minLength: 1 });
  const form = fc.constantFrom(
    'src/, but not %',
    'src/ except %',
    'src/; never %',
    'src/ 业务代码，不含 %',
    '- src/\n- not %',
  );
  fc.assert(
    fc.property(form, paths, fc.constantFrom(', ', ' or ', '、', '，'), (prose, banned, gap) => {
      const { globs } = turnLimits({ may: prose.replace('%', banned.join(gap)), mayNot: '' }, { may: [], mayNot: [] });
      expect(globs).toEqual({ may: ['src/'], mayNot: banned });
    }),
  );
});

test("a team's settings are read in any spelling, and a slip never turns auto into manual", () => {
  const form = fc.constantFrom('%k: %v', '- **%k**：`%v`', '%k = "%v" # mine');
  const count = fc.integer({ min: 1, max: 999 });
  fc.assert(
    fc.property(form, count, recasing, resaving, slipping(...':# x\n'), (line, after, recase, resave, slip) => {
      const pair = (key, value) => line.replace('%k', key).replace('%v', value);
      const text = resave(recase(`---\n${pair('session_mode', 'auto')}\n${pair('blind_review_after', after)}\n---`));
      expect([statedMode(source(text), source('')), blindReviewCount(source(text))]).toEqual(['auto', after]);
      const { value = 'auto', error } = attempt(() => statedMode(source(slip(text)), source('')));
      expect([value, error === undefined || error instanceof Refusal]).toEqual(['auto', true]);
    }),
  );
});

const typed = joined(fc.constantFrom('a', '字', ' ', '\n', '`', '- From: lead', '## Team', '- Open: `other`', '|'), 5);

test('a question keeps its sender and its id wherever it stands in an inbox, and an assignment is no question', () => {
  fc.assert(
    fc.property(typed, language, resaving, (text, words, resave) => {
      const add = (inbox, ...fields) => withEntry(source(inbox), { kind: 'task', title: 'Title', fields }, words);
      const asked = (inbox) => add(inbox, ['from', 'dev'], ['question', `Why ${text}?`]);
      const questions = (inbox) => readInbox(inbox).flatMap((entry) => questionIn(entry, 'lead') ?? []);
      const [{ id }] = questions(asked(''));
      const work = add('', ['node', 'login'], ['purpose', 'work'], ['brief', text]);
      expect(questions(resave(asked(work)))).toMatchObject([{ id, from: 'dev', isExplicit: true }]);
    }),
  );
});

test("the progress page has one line for each node, and keeps the person's own text", () => {
  const standing = fc.constantFrom('open', 'postponed', 'released');
  const rows = fc.uniqueArray(fc.record({ node: fc.constantFrom('a', 'b', 'c'), title: typed, standing }), {
    selector: ({ node }) => node,
    minLength: 1,
  });
  const page = fc.constantFrom('# Mine', '# Mine\n\n## Team\n\n- Mine\n\n## Later\nMine', '```\n## Team\n```\nMine');
  fc.assert(
    fc.property(page, resaving, rows, rows, language, (own, resave, first, second, words) => {
      const after = [first, second].reduce((text, some) => withProgress(source(text), some, words), resave(own));
      expect(withProgress(source(after), second, words)).toBe(after);
      const listed = [...after.matchAll(/^- [^`\n]+`(\w+)`/gm)].map(([, node]) => node);
      expect(listed).toEqual([...new Set([...first, ...second].map(({ node }) => node))]);
      expect(after.split('Mine')).toHaveLength(own.split('Mine').length);
    }),
  );
});
