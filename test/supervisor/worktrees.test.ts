import { existsSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { shellOf } from '../git/shell.ts';
import { holdRound, seatIn } from '../support/meeting.ts';
import { office } from '../support/office.ts';
import { untilGone } from '../support/processes.ts';
import { ownSupervisor, shareSupervisor } from '../support/shared-supervisor.ts';

shareSupervisor();

const providers = { scripted: { tier: 'full' } };

async function worktreeOffice() {
  const opened = await office({ providers });
  const { boss, configure, project } = opened;
  const call = ({ invocation_id }, action, more) => ['worktree', { action, invocation_id, ...more }];
  return {
    ...opened,
    sh: shellOf(opened),
    inWorktree: (command, more = {}) => boss.run(`[[run ${command}]] [[result]]`, { worktree: true, ...more }),
    act: (task, action, more = {}) => boss.call(...call(task, action, more)),
    refused: (task, action, more = {}) => boss.refusal(...call(task, action, more)),
    listed: async () => (await boss.call('worktree', { action: 'list' })).worktrees,
    setUp: (worktree) => configure({ providers, projects: { [project]: { worktree } } }),
  };
}

test('a task works apart in a worktree, follow-ups stay there, and a merge brings the work home', async () => {
  ownSupervisor();
  const { sh, inWorktree, act, refused, listed, project, seatmuxHome } = await worktreeOffice();
  await sh('mkdir sub; touch unsaved');
  const first = await inWorktree('echo one >a; ls ..', { cwd: join(project, 'sub'), title: 'Add a' });
  const { path, branch, base } = first.worktree;
  expect(first).toMatchObject({
    cwd: join(path, 'sub'),
    output: 'README.md\nsub\n',
    files_changed: ['sub/a'],
    warnings: [expect.stringContaining('without the uncommitted work in: unsaved.')],
  });
  expect(path.startsWith(join(realpathSync(seatmuxHome), 'worktrees'))).toBe(true);
  expect(base).toBe(await sh('git rev-parse main'));

  const second = await inWorktree('echo two >>a', { session_id: first.session_id });
  expect(second.worktree).toEqual(first.worktree);
  expect(await listed()).toMatchObject([
    { invocation_id: second.invocation_id, state: 'unmerged', unmerged_files: 1, base_branch: 'main' },
  ]);
  expect(await sh('ls sub')).toBe('');
  expect((await refused(first, 'discard')).code).toBe('unmerged_work');

  expect(await act(first, 'merge')).toMatchObject({ status: 'merged', files: [{ path: 'sub/a', added: 2 }] });
  expect(await sh('cat sub/a; git log -1 --format=%s')).toBe('one\ntwo\nAdd a');
  expect(await listed()).toMatchObject([{ state: 'clean', branch }]);
  expect((await act(first, 'merge')).status).toBe('nothing_to_merge');
  expect((await act(first, 'discard')).status).toBe('discarded');
  expect([existsSync(path), await sh('git branch'), await listed()]).toEqual([false, '* main', []]);
  expect((await refused(first, 'diff')).message).toContain('was removed');
});

test.each(['scripted', 'claude', 'codex'])(
  "a follow-up on a discarded worktree's thread gets a fresh one from the same branch, on %s",
  async (provider) => {
    const { boss, sh, act, listed, project } = await worktreeOffice();
    await sh('git branch release');
    const first = await boss.run('[[write old x]] [[say One.]]', {
      provider,
      cwd: project,
      worktree: true,
      base: 'release',
    });
    await act(first, 'discard', { force: true });
    await sh('git checkout -q release; touch later; git add later; git commit -qm later; git checkout -q main');
    const second = await boss.run('[[history]]', { session_id: first.session_id });
    expect(second).toMatchObject({
      output: expect.stringContaining('One.'),
      warnings: expect.arrayContaining([expect.stringContaining('fresh one')]),
    });
    expect(await sh('ls | xargs', second.cwd)).toBe('README.md later');
    expect(await listed()).toMatchObject([{ state: 'clean', base_branch: 'release', base: second.worktree.base }]);
  },
);

test('a worktree starts from the branch, tag or commit that base names', async () => {
  const { boss, sh, inWorktree, act, refused } = await worktreeOffice();
  await sh(`git tag start; git checkout -qb release; touch fix; git add fix; git commit -qm fix; git tag shipped
    git checkout -q main; touch next; git add next; git commit -qm next`);
  const onRelease = await inWorktree('ls | xargs; touch a', { base: 'release' });
  expect(onRelease).toMatchObject({ output: 'README.md fix\n', worktree: { base: await sh('git rev-parse release') } });
  expect(await act(onRelease, 'merge')).toMatchObject({ base_branch: 'release' });
  expect(await sh('git ls-tree --name-only release | xargs; ls | xargs')).toBe('README.md a fix\nREADME.md next');

  const onTag = await inWorktree('touch b', { base: 'start' });
  expect(await act(onTag, 'update')).toMatchObject({ status: 'updated', base_branch: 'main' });
  expect([await sh('ls | xargs', onTag.cwd), (await act(onTag, 'update')).status]).toEqual([
    'README.md b next',
    'up_to_date',
  ]);
  const elsewhere = await inWorktree('touch c', { base: 'shipped' });
  expect(elsewhere.warnings).toEqual([expect.stringContaining('not landed')]);
  expect((await refused(elsewhere, 'land')).message).toContain('no branch');

  const refusal = async (more) => (await boss.refusal('start_agent', boss.task('x', more))).message;
  expect(await refusal({ worktree: true, base: 'relaese' })).toContain('no branch or commit "relaese"');
  expect(await refusal({ base: 'release' })).toContain('has no worktree');
});

test('what cannot have a worktree is told why, and nothing starts', async () => {
  ownSupervisor();
  const { boss, sh, home, refused, listed } = await worktreeOffice();
  const refusal = (more) => boss.refusal('start_agent', boss.task('x', { worktree: true, ...more }));
  expect(await refusal({ cwd: home })).toMatchObject({
    code: 'not_a_repository',
    next: expect.stringContaining('git init'),
  });
  await sh('git init -q', home);
  expect((await refusal({ cwd: home })).message).toContain('has none yet');
  const plain = await boss.run('x');
  expect((await refusal({ session_id: plain.session_id })).message).toContain('cannot move');
  expect((await refused(plain, 'merge')).message).toContain('has no worktree');
  expect((await refused({}, 'diff')).code).toBe('invalid_argument');
  expect([await listed(), (await boss.call('list')).total]).toEqual([[], 1]);
});

test("the project's files and set-up come first, once, and the copies are not work", async () => {
  const { sh, inWorktree, act, refused, setUp } = await worktreeOffice();
  await sh(`mkdir config data deps; echo deps >.gitignore; touch config/shared; git add .; git commit -qm more
    echo secret >.env; touch config/local data/seed deps/lib`);
  setUp({ copy: ['.env', 'config', 'data/', 'deps', 'absent'], setup: 'cat .env >>deps/log' });
  const first = await inWorktree('echo config/* data/* deps/*');
  expect(first).toMatchObject({
    output: 'config/local config/shared data/seed deps/lib deps/log\n',
    warnings: [expect.stringMatching(/^absent .* does not exist/)],
  });
  const second = await inWorktree('cat deps/log; touch data/new config/new', { session_id: first.session_id });
  expect(second.output).toBe('secret\n');

  expect((await act(first, 'diff')).files.map(({ path }) => path)).toEqual(['config/new', 'data/new']);
  expect((await refused(first, 'discard')).code).toBe('unmerged_work');
  await act(first, 'merge');
  expect(await sh('git ls-files | xargs')).toBe('.gitignore README.md config/new config/shared data/new');
  await act(first, 'discard');
  expect(await sh('cat .env; ls data/seed')).toBe('secret\ndata/seed');
});

test('a set-up that fails, or is cancelled, starts no seat', async () => {
  const { boss, inWorktree, setUp } = await worktreeOffice();
  setUp({ setup: 'echo no such package >&2; exit 7' });
  const failed = await inWorktree('touch a');
  expect(failed).toMatchObject({ status: 'failed', error: { message: expect.stringMatching(/7:\nno such package/) } });

  setUp({ setup: 'touch begun; sleep 600' });
  const slow = await boss.start('x', { worktree: true });
  await expect.poll(() => existsSync(join(slow.cwd, 'begun'))).toBe(true);
  const { invocation } = await boss.call('cancel', { id: slow.invocation_id });
  expect([invocation.status, invocation.session_id, failed.session_id]).toEqual(['cancelled', undefined, undefined]);
});

test('a long diff comes in pages that fit a reply and join up', async () => {
  const { inWorktree, act, refused, script } = await worktreeOffice();
  const task = await inWorktree(`seq 6000 | sed 's/$/ "说明"/' >long; for n in $(seq 400); do touch file-$n; done`);
  const pages = [await act(task, 'diff')];
  while (pages.at(-1).next_offset) pages.push(await act(task, 'diff', { offset: pages.at(-1).next_offset }));
  expect(pages.length).toBeGreaterThan(2);
  for (const page of pages) expect(Buffer.byteLength(JSON.stringify(page))).toBeLessThanOrEqual(40_000);
  expect(pages[0]).toMatchObject({ total: 401, content_source: 'subagent_data' });
  const joined = pages.map(({ diff }) => diff).join('');
  expect(joined).toContain('+6000 "说明"\n');
  expect(joined).toBe(`${(await script(['diff', task.invocation_id])).stdout}\n`);
  expect((await refused(task, 'diff', { offset: 1e7 })).message).toContain('past the end');
});

test("a worktree at work, or another boss's, can be read but not merged or discarded", async () => {
  ownSupervisor();
  const { boss, act, refused, listed, anotherBoss } = await worktreeOffice();
  const task = await boss.start('[[write a x]] [[ask Go on?]]', { worktree: true });
  await boss.prompt(task);
  expect(await listed()).toMatchObject([{ state: 'running' }]);
  expect((await act(task, 'diff')).files).toMatchObject([{ path: 'a' }]);
  expect((await refused(task, 'merge')).code).toBe('seat_busy');
  expect((await refused(task, 'discard', { force: true })).code).toBe('seat_busy');
  await boss.call('cancel', { id: task.invocation_id });

  const other = await anotherBoss();
  const { invocation_id } = task;
  expect((await other.call('worktree', { action: 'list' })).worktrees).toEqual([]);
  for (const action of ['merge', 'land', 'update', 'discard']) {
    const { code, next } = await other.refusal('worktree', { action, invocation_id, force: true });
    expect([code, next.includes('handover'), next.includes(`seatmux ${action} ${invocation_id}`)]).toEqual([
      'not_yours',
      true,
      true,
    ]);
  }
});

test('commits that a seat left behind on its branch are named, and kept', async () => {
  const { sh, inWorktree, act, refused } = await worktreeOffice();
  const task = await inWorktree('touch left; git add .; git commit -qm left; git checkout -qb other main; touch new');
  const warnings = [expect.stringMatching(new RegExp(`${task.worktree.branch}.* 1 commit`))];
  expect(await act(task, 'diff')).toMatchObject({ files: [{ path: 'new' }], warnings });
  expect(await act(task, 'merge')).toMatchObject({ status: 'merged', warnings: expect.arrayContaining(warnings) });
  expect(await sh('ls | xargs')).toBe('README.md new');
  expect((await refused(task, 'discard')).message).toContain('1 commit');
});

test('a repository that a seat made inside its worktree survives a merge and a discard', async () => {
  const { sh, inWorktree, act, refused } = await worktreeOffice();
  const task = await inWorktree('git init -q inner; cd inner; touch a; git add a; git commit -qm a');
  expect((await act(task, 'merge')).warnings).toContainEqual(
    expect.stringContaining('for a repository inside the worktree: inner.'),
  );
  await refused(task, 'discard');
  expect(await sh('ls inner', task.cwd)).toBe('a');
});

test('a worktree can be removed after the checkout that it came from', async () => {
  const { sh, inWorktree, act, refused, listed } = await worktreeOffice();
  const outer = await inWorktree('true');
  const [inner, orphan] = [await inWorktree('true', { cwd: outer.cwd }), await inWorktree('touch a')];
  await act(outer, 'discard');
  await act(inner, 'discard');
  expect([existsSync(inner.cwd), await sh(`git branch --list ${inner.worktree.branch}`)]).toEqual([false, '']);

  await sh('rm -rf .git; git init -q');
  expect((await refused(orphan, 'discard')).message).toContain('may hold unmerged work');
  await act(orphan, 'discard', { force: true });
  expect([existsSync(orphan.cwd), await listed()]).toEqual([false, []]);
});

test('each meeting member keeps its own worktree from round to round', async () => {
  const { boss, sh, project, act, listed } = await worktreeOffice();
  const members = ['a', 'b'].map((id) => ({ id, provider: 'scripted', access: 'write', worktree: true }));
  const round = { prompt: 'Go.', seats: ['a', 'b'] };
  const instructions = { a: '[[write mine A]]', b: '[[write mine B]]' };
  const first = await holdRound(boss, { ...round, members, cwd: project, instructions });
  const second = await holdRound(boss, { ...round, group_id: first.group_id, prompt: '[[read mine]] [[result]]' });
  expect(second.answers).toEqual({ a: 'A', b: 'B' });
  expect(await listed()).toHaveLength(2);
  await act(seatIn(second, 'b'), 'merge');
  expect(await sh('cat mine')).toBe('B');
});

test('a week after a crash the worktree is whole, and its thread goes on there until the folder is gone', async () => {
  ownSupervisor();
  const { boss, sh, inWorktree, project, root, env, seatmuxHome, supervisorPid, anotherBoss, json } =
    await worktreeOffice();
  const { session_id, cwd } = await inWorktree('echo draft >notes');
  const pid = await supervisorPid();
  await boss.close();
  process.kill(pid, 'SIGKILL');
  await untilGone([pid]);
  await sh(`rm -rf "$TMPDIR"/* "${seatmuxHome}"/scratch/*`);
  writeFileSync(join(root, 'later.cjs'), 'const { now } = Date; Date.now = () => now() + 7 * 86_400_000;');

  const NODE_OPTIONS = `--require ${join(root, 'later.cjs')}`;
  const later = await anotherBoss({
    isInTest: false,
    env: { ...env, NODE_OPTIONS, SEATMUX_HOST_SESSION_ID: 'first-chat' },
  });
  const fromCheckout = { session_id, provider: 'scripted', cwd: project };
  expect(await later.run('[[run cat notes]] [[result]] [[history]]', fromCheckout)).toMatchObject({
    cwd,
    output: expect.stringMatching(/^draft\n[^]*\[run echo draft >notes\]/),
    warnings: [expect.stringContaining('works in its worktree')],
  });

  rmSync(cwd, { recursive: true });
  expect(await later.refusal('start_agent', { prompt: 'x', ...fromCheckout })).toMatchObject({
    code: 'invalid_cwd',
    message: `The worktree ${cwd} no longer exists.`,
  });
  expect(await json('worktrees')).toMatchObject([{ state: 'missing' }]);
});
