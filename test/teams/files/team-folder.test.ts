import {
  appendFileSync,
  chmodSync,
  mkdirSync,
  readdirSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { applyChange } from '../../../src/features/teams/files/changes.ts';
import { editFile } from '../../../src/features/teams/files/edit-file.ts';
import { sizeLimits } from '../../../src/features/teams/files/faults.ts';
import { mayWrite, ownFolderOnly } from '../../../src/features/teams/files/limits.ts';
import { TeamFolder } from '../../../src/features/teams/files/team-folder.ts';
import { scratchTeam } from './scratch-team.ts';

const task = (node: string) => ({ kind: 'task' as const, title: node, fields: [['node', node]] as never });
const dev = 'docs/collaboration/departments/dev';

async function allowed(team: TeamFolder, id: string, paths: string[]) {
  const limits = JSON.parse(JSON.stringify(await team.limitsOf(id)));
  return paths.filter((path) => mayWrite(limits, path));
}

test('a folder made by agent-team is worked on in place', async () => {
  const { team, root, read } = await scratchTeam('agent-team');
  expect(await team.settings()).toEqual({ mode: 'auto', blindReviewAfter: 3 });
  expect(await team.departments()).toMatchObject([
    { id: 'lead', mode: 'auto', sessionId: undefined },
    { id: 'dev', name: '开发部', layer: 'execution' },
    {
      id: 'test',
      mode: 'manual',
      sessionId: 'window-7',
      paths: { reports: 'docs/collaboration/部门/测试部/把关报告' },
    },
  ]);
  expect((await team.inbox('dev')).map(({ kind }) => kind)).toEqual(['urgent', 'task']);
  expect(await allowed(team, 'dev', ['src/a.ts', 'docs/spec.md'])).toEqual(['src/a.ts']);
  expect(await team.reportsOn('test', '导出')).toMatchObject([
    {
      parts: {
        result: { text: '不通过' },
        layers_verified: { items: ['引擎', '界面'] },
        layers_not_covered: { text: '打包' },
      },
    },
  ]);

  const before = read(team.paths.table);
  await team.setSession('dev', 'seat-1');
  expect(read(team.paths.table)).toBe(before.replace('`dev` | 待登记', '`dev` | seat-1'));
  await applyChange(root, { change: 'add', roles: ['design'] });
  await applyChange(root, { change: 'replace', department: '开发部', provider: 'codex' });
  expect(await team.department('DEV')).toMatchObject({ provider: 'codex', sessionId: undefined });
  await applyChange(root, { change: 'merge', department: 'design', into: 'dev' });
  expect(await allowed(team, 'dev', ['src/a.ts', 'design/a.html'])).toHaveLength(2);
  expect(read(team.paths.table)).toMatch(/\|\n\n表后面的这句话不属于表格。\n$/);
});

test("the default write limits keep a department out of the others' folders", async () => {
  const { team, root } = await scratchTeam('en', 'lead,dev,research,security');
  const others = 'docs/collaboration/departments/research';
  const common = [
    `${dev}/reports/a.md`,
    `${others}/inbox.md`,
    'docs/collaboration/mistakes.md',
    'docs/collaboration/conclusions/a.md',
  ];
  const own = ['src/a.ts', '.github/ci.yml', 'docs/decisions/1.md', 'data/a.csv'];
  const barred = [
    `${dev}/role.md`,
    `${dev}/ROLE.md`,
    `${others}/handoff.md`,
    team.paths.table,
    'docs/spec.md',
    'design/a.html',
    'research/a.md',
    '../a',
    `${dev}/../research/role.md`,
  ];
  const all = [...common, ...own, ...barred];
  expect(await allowed(team, 'dev', all)).toEqual([...common, ...own]);
  const study = ownFolderOnly(await team.limitsOf('dev'));
  expect(all.filter((path) => mayWrite(study, path))).toEqual(common);
  await applyChange(root, { change: 'add', roles: ['data'] });
  expect(await allowed(team, 'dev', ['data/a.csv'])).toEqual([]);
});

test('the globs that the person types into a role file count at once', async () => {
  const { team, write } = await scratchTeam();
  write(
    `${dev}/role.md`,
    '\ufeff## MAY WRITE\uff1a\r\n- `.\\src\\**\\*.{ts,tsx}` (code)\r\n- app/(shop)/, README.md\r\n\r\n**May not write:** `src/keys`\r\n',
  );
  const own = ['src/a/b.tsx', 'app/(shop)/page.js', 'README.md'];
  expect(await allowed(team, 'dev', [...own, 'src/a.js', 'src/keys/a.ts', 'app/shop/page.js'])).toEqual(own);
  for (const [item, cause] of [
    ['`../up`', 'outside the project'],
    ['all of the code', 'not a glob'],
    ['`*a*a*a*a*a*a*b`', '6 wildcards'],
  ]) {
    write(`${dev}/role.md`, `## May write\n\n- \`src\`\n- ${item}\n`);
    await expect(team.limitsOf('dev')).rejects.toThrow(new RegExp(`role.md, line 4: .*${cause}`));
  }
  write(`${dev}/role.md`, '## May write\n\n- `src`\n\nBut never\n\n- `keys`\n');
  await expect(team.limitsOf('dev')).rejects.toThrow('line 5: this text is between two lists');
});

test("a node's reports come newest first, and a broken one comes with its fault", async () => {
  const { team, write } = await scratchTeam();
  const first = await team.addReport(
    'dev',
    { related_task: 'Login' },
    '---\nrelated_task: other\n---\n## Result\nfail',
  );
  const second = await team.addReport('dev', { related_task: 'Login' }, '字'.repeat(sizeLimits.reportBytes));
  write(`${dev}/reports/broken.md`, '---\nrelated_task: login\ntags: [a\n---\n');
  write(`${dev}/reports/another.md`, '---\nrelated_task: logins\n---\nlogin');
  const reports = await team.reportsOn('dev', 'login');
  expect(reports.map(({ path }) => path)).toEqual([`${dev}/reports/broken.md`, second, first]);
  expect(reports.map(({ fault }) => fault)).toEqual([
    expect.stringMatching(/broken.md, line 3: .*YAML/),
    undefined,
    undefined,
  ]);
});

test('no path or link leads outside the project', async () => {
  const { team, root, outside, write } = await scratchTeam();
  write('src/my file.ts', '');
  write('../private.md', 'private');
  symlinkSync(join(outside, 'private.md'), join(root, 'link.md'));
  const spellings = [
    './src/my file.ts',
    '`src/my file.ts` (new)',
    '[it](src/my%20file.ts)',
    `${root}/src/my file.ts:12`,
    'src/my file.ts - the form',
    'Code: src\\my file.ts.',
  ];
  for (const named of spellings) expect(await team.existing(named), named).toBe('src/my file.ts');
  for (const named of [
    '../private.md',
    join(outside, 'private.md'),
    'link.md',
    '.',
    '',
    'src/gone.ts',
    'docs `src/gone.ts`',
    'a\0b',
  ])
    expect(await team.existing(named), named).toBeUndefined();

  rmSync(join(root, dev, 'inbox.md'));
  symlinkSync(join(outside, 'private.md'), join(root, dev, 'inbox.md'));
  symlinkSync(outside, join(root, dev, 'logs'));
  for (const use of [() => team.inbox('dev'), () => team.addToInbox('dev', task('a')), () => team.addToLog('dev', 'a')])
    await expect(use()).rejects.toThrow('leads outside the project');
  expect(readdirSync(outside).sort()).toEqual(['private.md', 'project']);
});

test('a file that is too large, not UTF-8 or no file at all is refused untouched', async () => {
  const { team, root, write } = await scratchTeam();
  const inbox = `${dev}/inbox.md`;
  write(inbox, Buffer.alloc(sizeLimits.fileBytes + 1, 'a'));
  await expect(team.addToInbox('dev', task('a'))).rejects.toMatchObject({ code: 'too_large' });
  write(inbox, Buffer.from('# Inbox\n\ncaf\xe9\n', 'latin1'));
  await expect(team.addToInbox('dev', task('a'))).rejects.toThrow('inbox.md, line 3: this is not UTF-8');
  expect(statSync(join(root, inbox)).size).toBe(14);
  rmSync(join(root, inbox));
  await execa('mkfifo', [join(root, inbox)]);
  await expect(team.inbox('dev')).rejects.toThrow('not a file');
});

test('an edit is made again on what an editor saved meanwhile, and keeps the mode', async () => {
  const { team, root, write, read } = await scratchTeam();
  const path = join(root, 'notes.md');
  write('notes.md', 'a\n');
  chmodSync(path, 0o640);
  const meanwhile = [() => writeFileSync(path, 'saved a\n'), () => appendFileSync(path, 'added\n')];
  await editFile(team.files, 'notes.md', ({ text }) => (meanwhile.shift()?.(), text.replace('a\n', 'b\n')));
  expect([read('notes.md'), statSync(path).mode & 0o777]).toEqual(['saved b\nadded\n', 0o640]);
});

test('processes that edit one inbox at once lose nothing', async () => {
  const { team, root } = await scratchTeam();
  const program = (name: string) => `
    const { TeamFolder } = await import(${JSON.stringify(new URL('../../../src/features/teams/files/team-folder.ts', import.meta.url))});
    const team = await TeamFolder.open(process.argv[1]);
    await Promise.all(Array.from({ length: 15 }, async (_, index) => {
      await team.addToInbox('dev', { kind: 'task', title: 'a', fields: [['node', '${name}' + index]] });
      await team.closeEntries('dev', '${name}' + index);
    }));`;
  await Promise.all(
    ['a', 'b'].map((name) =>
      execa(process.execPath, ['--import', 'tsx', '--input-type=module', '-e', program(name), root]),
    ),
  );
  expect((await team.inbox('dev')).map(({ isDone }) => isDone)).toEqual(Array(30).fill(true));
});

test('a team is found from below, but not from another checkout inside it', async () => {
  const { root } = await scratchTeam();
  expect((await TeamFolder.open(join(root, dev))).root).toBe(root);
  mkdirSync(join(root, 'vendor/.git'), { recursive: true });
  await expect(TeamFolder.open(join(root, 'vendor'))).rejects.toMatchObject({
    next: expect.stringContaining('team init'),
  });
});

test.each(['en', 'zh'] as const)(
  'retiring moves the waiting work, keeps the history and can be undone (%s)',
  async (language) => {
    const { team, root, read } = await scratchTeam(language);
    const { paths, name } = await team.department('design');
    for (const node of ['over', 'open']) await team.addToInbox('design', task(node));
    await team.closeEntries('design', 'over');
    await applyChange(root, { change: 'retire', department: 'design' });
    expect((await team.inbox('lead')).map(({ title }) => title)).toEqual(['open', expect.stringContaining(name)]);
    expect((await team.inbox('design')).map(({ isDone }) => isDone)).toEqual([true, true]);
    expect(read(paths.log)).toContain((await team.lead()).name);
    await expect(team.department('design')).rejects.toThrow('retired');
    expect(await applyChange(root, { change: 'add', roles: ['design', 'dev'] })).toEqual({
      written: [team.paths.table],
    });
    expect(await team.department('design')).toMatchObject({ isRetired: false });
  },
);

test('a merged department may write what either could, and no more', async () => {
  const { team, root } = await scratchTeam();
  await applyChange(root, { change: 'merge', department: 'dev', into: 'product' });
  const own = ['src/a.ts', 'docs/spec.md'];
  expect(await allowed(team, 'product', [...own, 'design/a.html'])).toEqual(own);
});

test('a change that is refused, or only tried, writes nothing', async () => {
  const { root, everything } = await scratchTeam();
  const before = everything();
  for (const [change, cause] of [
    [{ change: 'retire', department: 'test' }, 'last department in the audit layer'],
    [{ change: 'retire', department: 'dev', into: 'dev' }, 'itself'],
    [{ change: 'merge', department: 'dev', into: 'test' }, 'layers cannot be merged'],
    [{ change: 'replace', department: 'dve' }, 'no department'],
    [{ change: 'add', roles: ['data', 'chef'] }, 'not a role'],
  ] as const)
    await expect(applyChange(root, change as never)).rejects.toThrow(cause);
  await applyChange(root, { change: 'merge', department: 'design', into: 'dev' }, { dryRun: true });
  await applyChange(root, { change: 'add', roles: ['data'] }, { dryRun: true });
  expect(everything()).toEqual(before);
});
