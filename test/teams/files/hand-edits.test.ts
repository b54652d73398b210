import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { applyChange } from '../../../src/features/teams/files/changes.ts';
import { mayWrite } from '../../../src/features/teams/files/limits.ts';
import { warningsOn } from '../../../src/features/teams/files/warnings.ts';
import { scratchTeam } from './scratch-team.ts';

const table = 'docs/collaboration/departments.md';
const readme = 'docs/collaboration/README.md';
const role = 'docs/collaboration/departments/do/role.md';
const inbox = 'docs/collaboration/departments/do/inbox.md';
const securityRow = /^\| audit \| Security .*\n/m;
const bans = '## May not write\n\n- none';

async function edited(path: string, from: string | RegExp, to: string | ((found: string) => string)) {
  const project = await scratchTeam('en', 'lead,do,review,security,finance');
  const before = project.read(path);
  const after = before.replace(from, to as string);
  expect(after).not.toBe(before);
  project.write(path, after);
  return { ...project, warnings: async () => (await warningsOn(project.team)).warnings.join('\n') };
}

test.each(['en', 'zh'] as const)('a new team has nothing to warn of (%s)', async (language) => {
  const roles = 'lead,do,research,planning,product,design,dev,data,auto,content,growth,review,test,security,finance';
  const { team, root } = await scratchTeam(language, roles);
  await applyChange(root, { change: 'merge', department: 'design', into: 'dev' });
  expect(await warningsOn(team)).toEqual({ warnings: [], faults: [] });
});

test.each<[string, (row: string) => string]>([
  ['below a comment', (row) => `<!-- added in March -->\n${row}`],
  ['below a comment of several lines', (row) => `<!--\na | b | c\n\n-->\n${row}`],
  ['below a paragraph', (row) => `\nThese two came later.\n\n${row}`],
  ['below a heading', (row) => `\n## Audits\n${row}`],
  ['below another table', (row) => `\n| Who | Phone |\n|---|---|\n| Ann | 1 |\n\n${row}`],
  ['above a rule', (row) => `\n${row}|---|---|\n`],
  ['with wide bars', (row) => row.replaceAll('|', '\uff5c')],
  ['with one wide bar', (row) => row.replace('Security |', 'Security \uff5c')],
  ['indented', (row) => `      ${row}`],
  ['in a quote', (row) => `> ${row}`],
  ['after a bullet', (row) => `- ${row}`],
  ['without its outer bars', (row) => `${row.slice(2, -3)}\n`],
  ['with a comment after it', (row) => row.replace('\n', ' <!-- a | b -->\n')],
])('a row %s is read, with those under it, and can be changed', async (_, change) => {
  const { team, warnings } = await edited(table, securityRow, change);
  await team.setSession('security', 'seat-1');
  expect((await team.departments()).slice(3)).toMatchObject([
    { id: 'security', layer: 'audit', sessionId: 'seat-1', isRetired: false },
    { id: 'finance' },
  ]);
  expect(await warnings()).toBe('');
});

test.each<[string, string | RegExp, string | ((row: string) => string), RegExp]>([
  ['a row in a comment', securityRow, (row) => `<!-- ${row.trim()} -->\n`, /line 8: .*"security".*comment/],
  ['a row in a code block', securityRow, (row) => `\`\`\`\n${row}\`\`\`\n`, /line 9: .*"security"/],
  ['a comment left open', securityRow, (row) => `<!-- later\n${row}`, /line 8: .*never closed/],
  ['a row with tabs', securityRow, (row) => row.replaceAll('|', '\t'), /line 8: /],
  ['a row with no bars', securityRow, 'audit, Security, security\n', /line 8: .*"security"/],
  ['a row above the header', '| Layer', '| audit | Test | test |\n| Layer', /line 3: .*above/],
  ['a row that lost a cell', '`security` |  |', '`security` |', /line 8: .*10 cells/],
  ['a misspelt role id', '`security`', '`secuirty`', /line 8: .*Did you mean "security"/],
  ['a misspelt status', /active \|\n\n/, 'retierd |\n\n', /line 9: .*Did you mean "retired"/],
  ['a misspelt column', 'Notification mode', 'Notifcation mode', /line 3: .*"Notification mode"/],
  ['a renamed column', '| Status |', '| In use? |', /line 3: .*"Status"/],
])('%s in the table is refused with its line', async (_, from, to, message) => {
  const { team } = await edited(table, from, to);
  await expect(team.departments()).rejects.toThrow(message);
});

test.each<[string, string | RegExp, string, RegExp]>([
  ['a row that was deleted', securityRow, '', /departments\/security.*no row/],
  ['a status that means nothing', /active \|\n\n/, 'on holiday |\n\n', /line 9: .*"on holiday"/],
  ['an audit moved to another layer', '| audit | Security', '| execution | Security', /line 8: .*security/],
  ['a ban typed only there', '| `**` | - |', '| `**` | billing/ |', /line 6: .*billing\/.*role\.md/],
])('%s in the table gives a warning', async (_, from, to, message) => {
  expect(await (await edited(table, from, to)).warnings()).toMatch(message);
});

test('a row of the board is read wherever it stands, and never loses its marks', async () => {
  const { team, write } = await scratchTeam();
  const head = '| Node | Title | State | Marks |\n|---|---|---|---|\n| a | x\uff5cy | held | |\n';
  write(team.paths.board, `${head}<!-- next -->\n\uff5c b \uff5c B \uff5c held \uff5c cost \uff5c\n`);
  expect(await team.readBoard()).toMatchObject([{ title: 'x\uff5cy' }, { node: 'b', marks: ['cost'] }]);
  for (const row of ['| b | B | held |', '<!-- | b | B | held | cost | -->', '| a | A | held | |']) {
    write(team.paths.board, `${head}${row}\n`);
    await expect(team.readBoard(), row).rejects.toThrow('board.md, line 4');
  }
});

const settings = /^---\n[^]*?---\n/;

test.each([
  'Our team\n\n---\nsession_mode: auto\nblind_review_after: 2\n---\n',
  '<!-- mine -->\n# Team\nHello.\n---\nsession_mode: auto\nblind_review_after: 2\n---\n',
  'session_mode: auto\nblind_review_after: 2 # strict\n',
  'session_mode: "auto"\nblind_review_after: 2\n---\n',
  '---\nsession_mode: auto\n---\n- **Blind review after**\uff1a2\n',
  '+++\nsessionMode = "auto"\nblind-review-after = 2\n+++\n',
])('settings typed as %j are read', async (text) => {
  const { team } = await edited(readme, settings, text);
  expect(await team.settings()).toEqual({ mode: 'auto', blindReviewAfter: 2 });
});

test.each<[string | RegExp, string, RegExp]>([
  ['session_mode', 'sesion_mode', /line 2: .*Did you mean "session_mode"/],
  ['blind_review_after', 'blind_reveiw_after', /line 3: .*Did you mean "blind_review_after"/],
  ['blind_review_after', 'blind_after', /line 3: .*Did you mean "blind_review_after"/],
  ['session_mode: auto', 'session_mode:', /line 2: session_mode must be/],
  ['session_mode: auto\n', '', /README.md, line 1: .*session_mode/],
  ['3\n---\n', '3\n---\nblind_review_after: 1\n', /line 5: .*line 3/],
  [settings, 'sesion_mode: auto\n', /line 1: .*Did you mean "session_mode"/],
])('settings with %s turned into %j are refused', async (from, to, message) => {
  const { team } = await edited(readme, from, to);
  await expect(team.departments()).rejects.toThrow(message);
});

test('a team that has lost its README or a role file does not go on with weaker ones', async () => {
  const { team, root } = await scratchTeam('en', 'lead,do,review');
  rmSync(join(root, role));
  await expect(team.limitsOf('do')).rejects.toThrow(/role.md: .*missing/);
  await applyChange(root, { change: 'add', roles: ['do'] });
  expect(mayWrite(await team.limitsOf('do'), 'a.txt')).toBe(true);
  rmSync(join(root, readme));
  await expect(team.departments()).rejects.toThrow(/README.md: .*session_mode/);
});

test.each([
  ...[
    '- "billing/"',
    "- 'billing/'",
    '- \u201cbilling/\u201d',
    '\u2022 billing/',
    '- `keys/`\n\u2022billing/',
    '- `keys/`\nbilling/',
    '- `keys/`\n\nbilling',
    '- keys/\n  - billing/',
    '- billing/ (ask first)',
    '- billing/\uff08先问\uff09',
    '- billing/ - ask first',
    '- billing: ask first',
    '- billing/, ask first',
    '- billing/ # money',
    '- keys/ and billing/.',
    '- **billing/**',
    '- billing\uff0f',
    '-billing/',
    '- billing:',
    '- \u3010billing/\u3011',
    '- Money: `billing/`',
    '- `billing/` (ask first; see `docs/policy.md`)',
    '- billing/\n  ask the person first',
    '- keys/\n# payments\n- billing/',
    '1\u3001billing/',
    '> billing/',
    '- none\n\nNever touch `billing/`.',
    '- keys/\n\n```\nbilling/\n```',
    '- keys/\n\n### Money\n\n- billing/',
  ].map((list) => `## May not write\n\n${list}`),
  ...['# May not write', '### May not write', '##May not write', 'May not write', '## Do not edit:'].map(
    (title) => `${title}\n\n- billing/`,
  ),
  'May not write\n---\n- billing/',
  '- May not write: billing/',
])('the ban in %j holds', async (text) => {
  const { team, warnings, write } = await edited(role, bans, text);
  write('billing/a.ts', '');
  const limits = await team.limitsOf('do');
  expect(['billing/a.ts', 'src/a.ts'].filter((path) => mayWrite(limits, path))).toEqual(['src/a.ts']);
  expect(await warnings()).toBe('');
});

test.each([
  ['## May not wirte\n\n- billing/', 23],
  ['### May not wrte\n\n- billing/', 23],
  ['## Keep out of these\n\n- billing/', 23],
  ['## Forbidden\n\n- billing', 23],
  ['Forbidden\n- billing/', 23],
  ['<!-- ## May not write -->\n\n- billing/', 23],
  ['- billing/ is forbidden', 23],
  ['## May not write\n\n- `billing/ (ask first)`', 25],
  ['## May not write\n\n- [billing/]', 25],
  ['### Careful\n\n- billing/', 23],
  ['Never `billing/`.', 23],
  ['- `src/` (but not `src/keys/`)', 23],
  ['## May not write\n\n- the billing folder', 25],
  ['## May not write\n\n- keys/\n\nStay out of billing/ too.', 27],
  ['## May not write\n\n- billing/ except billing/docs/', 25],
  ['## May not write\n\n- docs/my notes', 25],
  ['## May not write\n\n- [billing](billing/)', 25],
  ['## May not write\n\n- "billing/', 25],
  ['<!-- soon\n## May not write\n\n- billing/', 23],
])('limits typed as %j are refused on line %i', async (text, line) => {
  const { team } = await edited(role, bans, text);
  await expect(team.limitsOf('do')).rejects.toThrow(`role.md, line ${line}: `);
  expect((await warningsOn(team)).faults).toHaveLength(1);
});

test.each<[string | RegExp, string, RegExp]>([
  ['- none', '- keys/\n\nLeave the billing code alone.', /line 27: .*not checked/],
  ['- `**`', '- src/ (except billing)', /line 21: .*not checked/],
  [bans, '## Sensitive\n\n- billing/', /line 25: .*not checked/],
  ['- none', '- keys/\n\n## Also\n\n- billing/', /line 29: .*not checked/],
  ['- none', '- keys/\n## billing/', /line 26: .*not checked/],
  ['- none', '- none\n\n## Forbidden\n\nStay away from `billing/`.', /line 29: .*not checked/],
  ['- none', '- none\n\n## 禁止写入\n\nbilling/ 的代码', /role.md: .*billing\//],
  ['- none', '- 账单目录', /role.md: .*账单目录/],
  [/## May write[^]*- none/, '', /role.md: .*defaults/],
])('limits with %s turned into %j give a warning', async (from, to, message) => {
  expect(await (await edited(role, from, to)).warnings()).toMatch(message);
});

test.each([
  '### [task] Fix it',
  '# [task] Fix it',
  '#[task] Fix it',
  '    ## [task] Fix it',
  '[task] Fix it',
  '**[task] Fix it**',
  '- [task] Fix it',
  '## Task: Fix it',
  '## (task) Fix it',
  '## 1. [task] Fix it',
  '## Fix it [task]',
  '<div>\n## [task] Fix it',
])('an inbox entry typed as %j is listed, and can be closed', async (heading) => {
  const { team, warnings } = await edited(inbox, /$/, `\n## [done] [task] Old\n- Node: a\n${heading}\n- Node: fix\n`);
  expect((await team.inbox('do')).at(-1)).toMatchObject({ kind: 'task', title: 'Fix it', node: 'fix', isDone: false });
  expect(await warnings()).toBe('');
  await team.closeEntries('do', 'fix');
  expect(await team.inbox('do')).toMatchObject([{ isDone: true }, { title: 'Fix it', isDone: true }]);
});

test.each([
  ['## [tsak] Fix it', 1],
  ['## Fix it\n- Brief: Soon.', 0],
  ['\u200b## [task] Fix it', 0],
  ['<!-- later\n## [task] Fix it', 0],
  ['```\n## [task] Fix it', 0],
])('an inbox with %j names the line', async (text, listed) => {
  const { team, warnings } = await edited(inbox, /$/, `\n${text}\n`);
  expect(await warnings()).toMatch(/do\/inbox.md, line 6: /);
  expect(await team.inbox('do')).toHaveLength(listed);
});

test("what is meant for a retired lead goes to the management layer's other department", async () => {
  const { team, root } = await edited(table, /^\| management .*\n/m, (row) => row + row.replace(/lead/gi, 'chief'));
  await applyChange(root, { change: 'retire', department: 'lead', into: 'chief' });
  await team.addToInbox('lead', { kind: 'report', title: 'Greeting', fields: [] });
  expect((await team.inbox('chief')).map(({ title }) => title)).toContain('Greeting');
});
