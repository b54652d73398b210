import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { farOffice } from '../machines/far-office.ts';
import { office } from '../support/office.ts';
import { ownSupervisor, shareSupervisor } from '../support/shared-supervisor.ts';

shareSupervisor();

const full = { tier: 'full' };

const gitIn =
  (env) =>
  (cwd, ...args) =>
    execFileSync('git', ['-c', 'protocol.file.allow=always', ...args], { cwd, env, encoding: 'utf8' }).trimEnd();
const read = (...parts) => readFileSync(join(...parts), 'utf8');

test('a fork is a new seat with the history, even while its parent works, and the parent stays as it was', async () => {
  const { boss, project, script } = await office();
  const parent = await boss.run('[[say Noted.]] The word is walnut.', { provider: 'claude' });
  const { session_id } = parent;
  const busy = await boss.start('[[run touch late]]', { session_id });
  const { ids } = await boss.prompt(busy);

  const fork = await boss.run('[[history]] The fork adds almond.', { session_id, fork: true });
  expect(fork).toMatchObject({ status: 'succeeded', provider: 'claude', cwd: project, forked_from: session_id });
  expect(fork.session_id).not.toBe(session_id);
  expect(fork.output).toMatch(/walnut[^]*almond/);
  expect(fork.usage).toEqual(parent.usage);
  expect(fork.warnings).toContainEqual(expect.stringContaining('may contain only part of that task'));
  await boss.call('answer_prompt', { ...ids, decision: 'allow' });
  await boss.result(busy);

  const again = await boss.run('[[history]]', { session_id: fork.session_id });
  expect(again).toMatchObject({ session_id: fork.session_id, output: expect.stringContaining('almond') });
  const { stdout } = await script(['run', 'claude', '[[history]]', '--resume', parent.invocation_id, '--fork']);
  expect(stdout).toMatch(/walnut(?![^]*almond)/);
});

test('a fork that cannot be made is refused, and names the CLIs that can make one', async () => {
  ownSupervisor();
  const { boss, project } = await office();
  expect(await boss.refusal('start_agent', boss.task('Hi', { fork: true }))).toMatchObject({
    code: 'invalid_argument',
    next: expect.stringContaining('Add session_id'),
  });
  const outside = { prompt: 'Hi', provider: 'codebuddy', cwd: project, session_id: 'made-elsewhere', fork: true };
  expect(await boss.refusal('start_agent', outside)).toEqual({
    code: 'unsupported',
    message: 'codebuddy cannot fork a thread.',
    next: expect.stringMatching(/^These CLIs can: claude, codex, grok, pi/),
  });
  const { session_id } = await boss.run('[[say a]]');
  const mixed = { prompt: 'Hi', session_id, fork: true, best_of: ['scripted', 'codex'] };
  expect(await boss.refusal('start_agent', mixed)).toMatchObject({ code: 'provider_mismatch' });
  expect((await boss.call('list')).invocations).toHaveLength(1);
});

test("a fork's worktree gets the uncommitted work of the checkout, which stays as it is", async () => {
  const { boss, project, env, configure } = await office();
  const git = gitIn(env);
  configure({ ...full, projects: { [project]: { worktree: { copy: ['local.cfg'] } } } });
  writeFileSync(join(project, 'gone.txt'), 'old');
  writeFileSync(join(project, '.gitignore'), 'ignored\n');
  git(project, 'add', '.');
  git(project, 'commit', '-qm', 'More');
  const edits = 'echo edit >>README.md; rm gone.txt; echo new >"é new"; git add "é new"; touch ignored local.cfg';
  const { session_id } = await boss.run(`[[run ${edits}]]`);
  const status = git(project, 'status', '--porcelain');

  const fork = await boss.run('[[run echo own >own]] [[history]]', { session_id, fork: true, worktree: true });
  expect(fork).toMatchObject({ status: 'succeeded', files_changed: ['own'] });
  expect(fork.output).toContain(`You now work in ${JSON.stringify(fork.cwd)}`);
  expect(fork.warnings).toEqual([expect.stringMatching(/gets a copy of the uncommitted work in: README.md/)]);
  expect([read(fork.cwd, 'README.md'), read(fork.cwd, 'é new')]).toEqual(['# Project\nedit\n', 'new\n']);
  expect(['gone.txt', 'ignored'].filter((name) => existsSync(join(fork.cwd, name)))).toEqual([]);
  expect(git(project, 'status', '--porcelain')).toBe(status);

  git(project, 'stash', '--quiet');
  await boss.call('worktree', { action: 'merge', invocation_id: fork.invocation_id });
  expect(git(project, '-c', 'core.quotePath=off', 'ls-files')).toBe('.gitignore\nREADME.md\nown\né new');

  const afresh = await boss.run('[[say ok]]', { session_id, fork: true, worktree: true, base: 'main~1' });
  expect(existsSync(join(afresh.cwd, 'gone.txt'))).toBe(true);
});

test("a fork of a seat in a worktree gets its own, with that seat's commits, edits and submodule", async () => {
  const { boss, project, root, env } = await office(full);
  const git = gitIn(env);
  const library = join(root, 'library');
  mkdirSync(library);
  git(library, 'init', '-qb', 'main');
  git(library, 'commit', '-q', '--allow-empty', '-m', 'Start');
  git(project, 'submodule', 'add', '--quiet', library, 'lib');
  git(project, 'commit', '-qm', 'Add lib');
  const work = 'echo a >kept; git add kept; git commit -qm Kept; echo b >loose; echo c >lib/inner';
  const parent = await boss.run(`[[run ${work}]]`, { worktree: true });
  const before = git(parent.cwd, 'status', '--porcelain');
  const { session_id } = parent;

  // A boss often repeats the folder that it first gave.
  const fork = await boss.run('[[run echo d >own]]', { session_id, fork: true, cwd: project });
  expect(fork).toMatchObject({ status: 'succeeded', files_changed: ['own'], worktree: { base: parent.worktree.base } });
  expect(fork.cwd).not.toBe(parent.cwd);
  expect(git(fork.cwd, 'log', '-1', '--format=%s')).toBe('Kept');
  expect(git(parent.cwd, 'status', '--porcelain')).toBe(before);
  const reader = await boss.run('[[say ok]]', { session_id, fork: true, access: 'read' });
  expect([reader.cwd, reader.worktree]).toEqual([parent.cwd, undefined]);

  await boss.call('worktree', { action: 'discard', invocation_id: parent.invocation_id, force: true });
  const merged = await boss.call('worktree', { action: 'merge', invocation_id: fork.invocation_id });
  expect(['kept', 'loose', 'lib/inner', 'own'].map((name) => read(project, name)).join('')).toBe('a\nb\nc\nd\n');
  expect(JSON.stringify(merged)).toContain('Push them too');
  const orphan = await boss.run('[[history]]', { session_id, fork: true });
  expect(orphan).toMatchObject({
    output: expect.stringContaining('echo a'),
    worktree: { base: git(project, 'rev-parse', 'HEAD') },
  });
});

test('the candidates of best_of share the context and the work of a task that they come after', async () => {
  const { boss, project } = await office({ ...full, max_running: 1 });
  // This task takes the only slot, so the parent's worktree does not exist yet when `best_of` is requested.
  await boss.start(`[[run until test -e ${project}/../go; do sleep 0.05; done]]`);
  const parent = await boss.start('[[run echo plan >plan.md]] The word is walnut.', { worktree: true, queue: true });
  const id = parent.invocation_id;
  const contest = await boss.start('[[run cp plan.md built.md]] [[history]]', {
    ...{ session_id: id, after: [id], fork: true, best_of: ['scripted', 'scripted'] },
    check: 'test -s built.md',
  });
  writeFileSync(join(project, '../go'), '');
  const { session_id, cwd } = await boss.result(parent);
  const { candidates, outcome, usage } = await boss.result(contest);
  expect({ outcome, usage }).toMatchObject({ outcome: 'passed', usage: { input_tokens: 200 } });

  const ofContest = { prompt: 'Hi', session_id: contest.invocation_id, fork: true };
  expect((await boss.refusal('start_agent', ofContest)).next).toBe('Name one of its candidates.');
  const results = await Promise.all(candidates.map(boss.result));
  const shared = { forked_from: session_id, output: expect.stringContaining('walnut') };
  expect(results).toMatchObject([shared, shared]);
  expect(new Set([session_id, ...results.map((each) => each.session_id)]).size).toBe(3);
  expect(existsSync(join(cwd, 'built.md'))).toBe(false);
  expect((await boss.run('[[history]]', { session_id })).output).not.toContain('built.md');
});

test("a fork's fixes go on in the fork, and leave its parent free meanwhile", async () => {
  const { boss, project, model } = await office(full);
  const { session_id } = await boss.run('[[say Noted.]]', { provider: 'codex' });
  model.scriptFor = (prompt) => (prompt.includes('failed its check') ? '[[run touch fixed]]' : prompt);
  const waits = `until test -e ${project}/go; do sleep 0.05; done`;
  const asked = { session_id, fork: true, worktree: true, check: 'test -e fixed', attempts: 2 };
  const started = await boss.start(`[[run ${waits}]]`, asked);
  await boss.run('[[run touch go]]', { session_id });
  const fork = await boss.result(started);
  expect(fork).toMatchObject({ outcome: 'passed', attempts_used: 2, forked_from: session_id });
  expect([existsSync(join(fork.cwd, 'fixed')), existsSync(join(project, 'fixed'))]).toEqual([true, false]);
  expect((await boss.run('[[history]]', { session_id })).output).not.toContain('failed its check');
});

test('a fork stays on the machine of its parent, and gets its worktree there', async () => {
  const { boss, far, there } = await farOffice('env', { settings: full });
  const { session_id } = await boss.run('[[run echo edit >>README.md]] The word is walnut.', there);
  const fork = await boss.run('[[history]]', { session_id, fork: true, worktree: true });
  expect(fork).toMatchObject({ machine: 'big', output: expect.stringContaining('walnut') });
  expect([fork.cwd === far.project, read(fork.cwd, 'README.md')]).toEqual([false, '# Project\nedit\n']);
});
