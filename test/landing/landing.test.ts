import { join } from 'node:path';
import { expect, test } from 'vitest';
import { commit } from '../git/worktree-pair.ts';
import { ownSupervisor, shareSupervisor } from '../support/shared-supervisor.ts';
import { socketClient } from '../support/socket-client.ts';
import { landingOffice } from './landing-office.ts';

shareSupervisor();

const log = 'git log --format=%s main';

test('work lands as one commit after its check, and the worktree goes on from there', async () => {
  const { boss, sh, inWorktree, act, land, listed, json } = await landingOffice();
  const task = await inWorktree('echo one >a', { check: 'test -f a' });
  await sh(`${commit('theirs')}; echo edit >>theirs`);
  expect(await listed()).toMatchObject([
    {
      provider: 'scripted',
      outcome: 'passed',
      lines_added: 1,
      lines_removed: 0,
      cost_usd: 0.001,
      commits_behind: 1,
      would_conflict: false,
    },
  ]);

  const started = await act(task, 'land');
  const [result] = (await boss.call('wait', { ids: [started.invocation_id] })).updates;
  expect(result).toMatchObject({
    invocation_id: started.invocation_id,
    outcome: 'passed',
    landed: { branch: 'main', commit: await sh('git rev-parse main') },
    check: { command: 'test -f a', exit_code: 0 },
    files_changed: ['a'],
  });
  expect(result.warnings).toBeUndefined();
  expect(await sh(`${log}; cat a; git status --porcelain; git worktree list | wc -l`)).toMatch(
    /^The work\ntheirs\nStart\none\n M theirs\n *2$/,
  );
  expect(await json('show', started.invocation_id)).toMatchObject({ landed: result.landed });
  expect(await listed()).toMatchObject([{ state: 'clean', commits_behind: 0, invocation_id: task.invocation_id }]);
  expect((await boss.call('wait')).reason).toBe('nothing_pending');

  const again = await land(task);
  expect([again.status, again.landed, again.warnings]).toEqual([
    'succeeded',
    undefined,
    [expect.stringContaining('nothing to land')],
  ]);
  await boss.run('[[run cat theirs >>a]]', { session_id: task.session_id });
  await land(task);
  expect(await sh('cat a')).toBe('one\nx');
});

test('a check that passed on the old base stops the landing when main has changed under it', async () => {
  const { sh, inWorktree, failure, act } = await landingOffice();
  await sh(commit('lib.sh', '"old() { :; }"'));
  const task = await inWorktree('echo ". ./lib.sh; old" >use.sh', { check: 'sh use.sh' });
  await sh(commit('lib.sh', '"new() { :; }"'));
  expect(await failure(task)).toMatchObject({
    outcome: 'failed',
    error: { code: 'check_failed', message: expect.stringMatching(/old: .*not found/) },
    check: { exit_code: 127 },
  });
  await failure(task, { force: true });
  expect((await act(task, 'merge')).warnings).toEqual([
    expect.stringContaining('main has moved by 1 commit'),
    expect.stringContaining('No git hook ran'),
  ]);
});

test("the check is the argument, else the project's, else the task's, and runs in its own folder", async () => {
  const { sh, project, inWorktree, failure, setProject } = await landingOffice();
  await sh(`mkdir sub; ${commit('sub/here')}`);
  const task = await inWorktree('touch a', { cwd: join(project, 'sub'), check: 'echo task *; false' });
  const output = async (more = {}) => (await failure(task, more)).check.output;
  expect(await output()).toBe('task a here\n');
  setProject({ check: 'echo project *; false' });
  expect(await output()).toBe('project README.md sub\n');
  expect(await output({ check: 'echo argument *; false' })).toBe('argument a here\n');
});

test('with no check it says so, and unfinished work needs force', async () => {
  const { boss, act, land, refused } = await landingOffice();
  const task = await boss.run('[[write a x]] [[say Status: partial]]', { worktree: true });
  expect(await refused(task, 'land')).toMatchObject({
    code: 'unfinished_work',
    next: expect.stringContaining('force'),
  });
  expect(await land(task, { force: true })).toMatchObject({
    outcome: 'unchecked',
    warnings: [expect.stringContaining('incomplete'), expect.stringContaining('landed unchecked')],
  });

  const failed = await boss.run('[[write b x]]', { worktree: true, check: 'false' });
  expect((await refused(failed, 'merge', { check: 'true' })).message).toContain('takes no check');
  expect((await act(failed, 'merge')).warnings).toContainEqual(expect.stringContaining('check failed'));
});

test("a conflict, or the person's own edit, is named and changes nothing", async () => {
  const { sh, inWorktree, failure, listed } = await landingOffice();
  const task = await inWorktree('echo ours >README.md; touch fine');
  await sh('echo theirs >README.md');
  const blocked = await failure(task, { attempts: 3 });
  expect(blocked).toMatchObject({
    conflicts: ['README.md'],
    error: { message: expect.stringContaining('uncommitted') },
  });
  await sh('git commit -qam Theirs');
  expect(await listed()).toMatchObject([{ would_conflict: true }]);
  expect(await failure(task)).toMatchObject({ conflicts: ['README.md'], error: { code: 'merge_conflict' } });
});

test('a landing starts again when the branch moves or goes back during its check', async () => {
  const { boss, sh, inWorktree, act, gate, refused } = await landingOffice();
  await sh(commit('dropped'));
  const task = await inWorktree('touch a');
  const { line, reached, open } = gate();
  const started = await act(task, 'land', { check: `echo * >>"$HOME/seen"; ${line}` });
  await reached();
  for (const action of ['land', 'merge', 'update', 'discard'])
    expect((await refused(task, action)).message).toContain(`landing ${started.invocation_id}`);
  expect((await boss.refusal('start_agent', { prompt: 'x', session_id: task.session_id })).code).toBe('seat_busy');
  await sh('git reset -q --hard HEAD~');
  open();
  await boss.result(started);
  expect(await sh(`cat "$HOME/seen"; ${log}`)).toBe('README.md a dropped\nREADME.md a\nThe work\nStart');
});

test('landings take turns on a branch and take no slot, and a cancel ends one that waits or checks', async () => {
  const { boss, sh, inWorktree, act, gate, setProject } = await landingOffice();
  const tasks = [await inWorktree('touch a'), await inWorktree('touch b'), await inWorktree('touch c')];
  setProject({}, { max_running: 1 });
  const { line, reached } = gate();
  const checking = await act(tasks[0], 'land', { check: line });
  await reached();
  const [waiting, last] = [await act(tasks[1], 'land'), await act(tasks[2], 'land')];
  expect([waiting.status, (await boss.run('x')).status]).toEqual(['queued', 'succeeded']);

  for (const { invocation_id } of [waiting, checking]) {
    const { invocation } = await boss.call('cancel', { id: invocation_id });
    expect(invocation).toMatchObject({
      invocation_id,
      outcome: 'cancelled',
      error: { message: expect.stringContaining('Nothing landed') },
    });
  }
  await boss.result(last);
  expect(await sh('git ls-files | xargs; git worktree list | grep -c landing || :')).toBe('README.md c\n0');
});

test("a boss's check is a prompt for the person, unless they allowed it for the task", async () => {
  const { boss, sh, env, act, land } = await landingOffice({ tier: 'auto' });
  const answer = async (started, decision) => {
    const { prompt_id, answerable } = await boss.prompt(started);
    expect(answerable).toBe(false);
    await socketClient(env, { caller: { kind: 'user' } }).request('answer', {
      prompt_id,
      decision,
      request_id: prompt_id,
    });
    return boss.result(started);
  };
  const task = await answer(await boss.start('[[write a x]]', { worktree: true, check: 'make -v || :' }), 'allow');
  expect(await answer(await act(task, 'land', { check: 'touch "$HOME/ran"' }), 'deny')).toMatchObject({
    status: 'blocked',
    error: { code: 'permission_denied' },
  });
  expect(await sh('ls; ls "$HOME"')).not.toMatch(/^(a|ran)$/m);
  expect((await land(task)).outcome).toBe('passed');
});

test("the project's check and squash are set from the shell, and the check only by the person", async () => {
  const { project, script, person, inWorktree, failure } = await landingOffice();
  const key = `projects.${project}`;
  await script(['config', 'set', `${key}.land.squash`, 'true']);
  expect((await script(['config', 'set', `${key}.check`, 'false'])).stderr).toContain('only the person');
  await person(['config', 'set', `${key}.check`, 'exit 7']).exited;
  expect((await script(['config', 'get', `${key}.land.squash`])).stdout).toBe('true');
  expect((await failure(await inWorktree('touch a'))).check.exit_code).toBe(7);
  expect((await script(['config', 'unset', `${key}.check`])).stderr).toContain('only the person');
});

test('a landing goes with a handover, and a request that is sent again starts no second one', async () => {
  ownSupervisor();
  const { boss, env, inWorktree, gate, anotherBoss } = await landingOffice();
  const { invocation_id } = await inWorktree('touch a');
  const { line, reached, open } = gate();
  const client = socketClient(env, { caller: { kind: 'boss', id: 'first-chat', host: 'test-host' } });
  const request = { action: 'land', invocation_id, check: line, request_id: 'once' };
  const started = await client.request('worktree', request);
  await reached();
  expect((await client.request('worktree', request)).invocation_id).toBe(started.invocation_id);

  const { workspace_id } = await boss.call('handover', { release: true });
  const heir = await anotherBoss();
  expect((await heir.call('handover', { workspace_id })).pending_ids).toEqual([started.invocation_id]);
  open();
  expect((await heir.call('wait')).updates).toMatchObject([
    { invocation_id: started.invocation_id, outcome: 'passed' },
  ]);
});
