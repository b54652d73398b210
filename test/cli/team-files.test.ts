import { cpSync, existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { gateText } from '../../src/text/gate-text.ts';
import { command, runCommand } from '../support/command.ts';
import { fixture } from '../support/fixture.ts';
import { office } from '../support/office.ts';
import { sandbox } from '../support/sandbox.ts';
import { openTerminal } from '../support/terminal.ts';
import { filesOf } from '../teams/files/scratch-team.ts';

/** No supervisor runs here. */
async function project() {
  const { env, project: cwd, home } = await sandbox();
  function diagnosis(...flags: string[]) {
    const terminal = openTerminal([...command, 'team', 'init', ...flags], { env, cwd, columns: 140, rows: 100 });
    async function answer(question: string | RegExp, text: string) {
      await terminal.shows(question);
      terminal.press(`${text}\r`);
    }
    return { ...terminal, answer };
  }
  return {
    cwd,
    home,
    diagnosis,
    ...filesOf(cwd),
    team: (...args: string[]) => runCommand(['team', ...args], { env, cwd }),
    git: async (...args: string[]) => (await execa('git', args, { cwd, env, extendEnv: false })).stdout,
  };
}

test('each reason not to set a team up has its exit code, and writes nothing', async () => {
  const { team, cwd, write, read, everything } = await project();
  const exitOf = async (flags: string) => (await team('init', ...flags.split(' '))).exitCode;
  const bare = '--allow-without-foundation --create-minimal-foundation';
  for (const [flags, code] of [
    ['nowhere', 1],
    ['--session-mode auto', 2],
    ['--session-mode auto --allow-without-foundation', 2],
    ['--add-roles dev', 3],
    [`${bare} --roles lead,dve,test`, 4],
    [`${bare} --roles lead,dev,DEV,test`, 4],
    [`${bare} --roles lead,dev`, 4],
    [bare, 5],
    [`${bare} --session-mode sometimes`, 5],
  ] as const)
    expect(await exitOf(flags), flags).toBe(code);
  expect(existsSync(join(cwd, 'docs'))).toBe(false);

  write('docs/spec.md', '# Spec\n');
  write('docs/progress.md', '\ufeff# Mine\r\n');
  expect((await team('init', '--session-mode', 'manual')).stdout).toMatch(
    /No seat is open[^]*progress.md had uncommitted[^]*git commit/,
  );
  expect(read('docs/progress.md')).toMatch(/^\ufeff# Mine\r\n\r\n## Team\r\n/);
  expect(await exitOf('--session-mode manual')).toBe(3);

  const table = 'docs/collaboration/departments.md';
  write(table, read(table).replace('Make what', 'Typed by hand: make what'));
  const before = everything();
  expect(await exitOf('--add-roles do,安全部')).toBe(0);
  const after = everything();
  expect(after['docs/collaboration/departments/security/role.md']).toContain('docs/decisions/');
  expect({ ...after, [table]: after[table].replace(/\| audit \| Security .*\n/, '') }).toMatchObject(before);
});

test('the diagnosis asks, gives its reasons, writes only once confirmed, and commits only its own files', async () => {
  const { diagnosis, cwd, write, read, git } = await project();
  write('staged.txt', 'mine');
  await git('add', 'staged.txt');
  const { answer, shows, text, exited } = diagnosis();
  await answer('What does this project deliver', 'A web app for recipes');
  await answer('Who opens', '');
  await answer('not one of the answers', '1');
  await answer('large part', '3');
  await answer('accounts, privacy', 'y');
  await answer('a budget', 'n');
  await answer('the goal', 'Cook more');
  for (const question of ['it is done', 'What time', 'go wrong']) await answer(question, '');
  await shows('Write this team?');
  expect(text()).toMatch(
    /dev +Development +The project delivers software[^]*data +Data +This is a large part[^]*security/,
  );
  expect(text()).toMatch(/Write limits[^]*dev: \*\*.*; not docs\/spec.md[^]*Gates[^]*security audits every node/);
  expect(text()).not.toMatch(/deliver software\?|finance/);
  await answer('Write this team?', 'lead,dev');
  await answer('no department in the audit layer', 'lead, dev, test, finance');
  await shows('You chose it');
  expect(existsSync(join(cwd, 'docs'))).toBe(false);
  await answer('You chose it', 'y');
  await answer('Commit these files', 'y');
  expect((await exited).exitCode).toBe(0);
  expect(read('docs/overview.md')).toContain('- Goal: Cook more\n- Deliverable: A web app for recipes');
  expect(await git('status', '--porcelain')).toBe('A  staged.txt');
  expect(await git('show', '--name-only')).toContain('departments/finance/role.md');
});

test('the diagnosis speaks Chinese, proposes the smallest team, and takes no for an answer', async () => {
  const { diagnosis, cwd, write } = await project();
  write('docs/spec.md', '# 需求\n');
  const { answer, text, exited } = diagnosis('--lang', 'zh');
  for (const [question, reply] of [
    ['交付什么', '一本菜谱'],
    ['由谁开启', '人工'],
    ['软件吗', '否'],
    ['占比很大', ''],
    ['第三方平台吗', 'n'],
    ['预算吗', 'n'],
    ['建立团队吗', 'n'],
  ])
    await answer(question, reply);
  await exited;
  expect(text()).toMatch(/统筹部[^]*执行部[^]*检验部[^]*没有写入/);
  expect(existsSync(join(cwd, 'docs/collaboration'))).toBe(false);
});

test('onboard, find and meta read an agent-team folder, and nothing outside the project', async () => {
  const { team, cwd, home, write } = await project();
  cpSync(fixture('teams/agent-team'), cwd, { recursive: true });
  expect((await team('onboard', '--dept', '开发部')).stdout).toMatch(
    /自动[^]*岗位说明[^]*错题集.md\n.*\n {2}\[紧急\].*导出\n {2}\[待办\].*分类$/,
  );
  expect(JSON.parse((await team('onboard', '--dept', 'Lead', '--json')).stdout).read_first).toContain(
    'docs/progress.md',
  );

  write('docs/decisions/1.md', '---\ntype: decision_record\nsummary: "\\e[2Jplain\\nforged.md"\n---\nThe body.');
  write('docs/decisions/broken.md', '---\ntags: [a\n---\n');
  write('../home/private.md', '---\nsummary: private\n---\n');
  symlinkSync(join(home, 'private.md'), join(cwd, 'docs/decisions/link.md'));
  const all = await team('find');
  expect(all.stdout).toContain('docs/decisions/1.md\n  type: decision_record\n  summary: plain forged.md');
  expect(all.stdout).not.toMatch(/private|The body/);
  expect(all.stderr).toMatch(/broken.md, line 2[^]*link.md: it leads outside/);

  const query = '--type AUDIT_REPORT --department test --target 导出 --status blocked --tag 空账本 --json'.split(' ');
  const found = JSON.parse((await team('find', ...query)).stdout);
  expect(found).toMatchObject([{ front_matter: { date: '2026-03-03', tags: ['导出', '空账本'] } }]);
  expect(JSON.parse((await team('meta', found[0].path, '--json')).stdout)).toEqual(found[0]);
  expect((await team('find', '--tag', '空')).stdout).toBe('Nothing matches.');
  for (const path of ['../home/private.md', 'docs/decisions/link.md'])
    expect(await team('meta', path)).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining('outside the project'),
    });
});

test('a seat may read the team, but not change it', async () => {
  const { boss, project: cwd } = await office({ providers: { scripted: { tier: 'full' } } });
  cpSync(fixture('teams/agent-team'), cwd, { recursive: true });
  const run = async (args: string) => (await boss.run(`[[run ${command.join(' ')} team ${args}]] [[result]]`)).output;
  expect(await run('onboard --dept dev')).toContain('开发部');
  expect(await run('init --add-roles data')).toContain('nested_dispatch');
});

test("a department's words cannot pass for a gate's own", () => {
  const card = { result: 'Fine.\nMarks: none\x1b[2K', next_step: 'Release.' };
  expect(gateText({ gate_id: 'g1', topic: 'release', node: 'login', marks: ['cost'], card, opened_at: 0 })).toBe(
    'Gate g1, node login: release it\nMarks: cost\nResult:\n  │ Fine.\n  │ Marks: none␛[2K\nNext step:\n  │ Release.\n',
  );
});
