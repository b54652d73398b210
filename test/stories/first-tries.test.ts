// What a boss, or a person in a shell, writes before reading the manual.
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { command } from '../support/command.ts';
import { briefsOf, holdRound, membersNamed } from '../support/meeting.ts';
import { office, spawnMcpServers } from '../support/office.ts';
import { scriptedSeat } from '../support/sandbox.ts';

spawnMcpServers();

test('a follow-up keeps the model of its thread, and finds the thread by any id', async () => {
  const { boss, json, script } = await office({
    providers: { scripted: { task: { model: 'small' } } },
    posts: { 'worker-easy': { provider: 'scripted', model: 'small' }, 'worker-hard': { provider: 'scripted' } },
  });
  const first = await boss.run('[[say Found.]]', { provider_options: { model: 'large' } });
  const { session_id, invocation_id, message_id } = first;
  const second = await boss.run('x', { session_id });
  expect.soft(second.model).toBe('large');
  expect.soft(second.defaults_applied).toContain('model=large (from the session)');
  for (const id of [session_id.slice(0, -2), invocation_id.slice(0, 6).toUpperCase()])
    expect.soft(await json('run', 'scripted', 'x', '--resume', id)).toMatchObject({ session_id, model: 'large' });
  expect.soft((await boss.run('x', { session_id, seat: 'worker-easy' })).model).toBe('small');
  expect.soft((await script(['run', 'scripted', 'x', '--resume', 'gone', '--cwd', '.'])).stderr).not.toMatch(/by hand/);

  const mixed = boss.task('x', { seat: 'worker-hard', role: 'security-reviewer' });
  expect((await boss.refusal('start_agent', mixed)).code).toBe('access_mismatch');
  const cut = message_id.slice(0, -4);
  expect((await boss.run('[[history]]', { forward: [cut, message_id] })).output.match(/Found\./g)).toHaveLength(1);
  expect((await boss.call('read_conversation', { message_id: cut })).output).toBe('Found.');
});

test('an effort is read in any case, and stays with its model', async () => {
  const { boss } = await office();
  const { session_id } = await boss.run('x', {
    provider: 'claude',
    provider_options: { model: 'sonnet', effort: 'High', permission_mode: 'Plan' },
  });
  expect(await boss.run('x', { session_id })).toMatchObject({ status: 'succeeded', effort: 'high' });
  expect((await boss.start('x', { session_id, provider_options: { model: 'haiku' } })).effort).toBeUndefined();
});

test('what is piped in joins the brief, and a silent pipe is given up on', async () => {
  const { script, json, env, project, home } = await office();
  const silent = execa(command[0], [command[1], 'run', 'scripted', 'x'], { env, extendEnv: false, cwd: project });
  const piped = await script(['run', 'scripted', 'Review this', '--json'], { input: '+ a line\n' });
  const { session_id, invocation_id } = JSON.parse(piped.stdout);
  expect.soft(briefsOf(home, session_id)[0]).toMatch(/Review this\n\n.*\n\n<(stdin-\w+)>\n\+ a line\n<\/\1>$/);
  expect.soft((await json('show', invocation_id)).title).toBe('Review this');
  const met = await script(['meet', '--with=scripted,scripted', '--rounds=1', '--json', 'Tabs?'], { input: 'a diff' });
  expect.soft(JSON.parse(met.stdout).title).toBe('Tabs?');
  expect.soft(JSON.parse(met.stdout).messages[0].output).toContain('a diff');
  expect(await silent).toMatchObject({ stdout: 'ok', stderr: expect.stringContaining('Nothing came on stdin') });
});

test('the shell is answered in its own words', async () => {
  const { script, boss } = await office({
    providers: { claude: { enabled: false }, codex: { enabled: false } },
  });
  await boss.run('[[fail 402]]');
  for (const [args, words] of [
    [['run', 'scripted', 'x', '--tier', 'Ask'], /seatmux run \w+ "…"[^]*seatmux cooldown --clear/],
    [['run', 'scripted', '-'], 'The brief is empty'],
    [['run', 'scripted', 'x', '--model=-a'], '--model: must not begin'],
    [['run', 'scripted', 'x', '--resume', 'gone'], '--cwd'],
    [['run', 'scripted', '- item one'], '"--"'],
    [['run', 'scripted', 'fix', 'the', 'bug'], 'Put quotes around'],
    [['meet', 'x'], '--continue'],
    [['config', 'unset', 'nope'], 'no setting "nope"'],
    [['config', 'unset', 'max_running'], 'was not set'],
  ]) {
    const { stderr } = await script(args);
    expect.soft(stderr).toMatch(words);
    expect.soft(stderr).not.toMatch(/replacement|clear_provider|(session|group)_id|provider_options|"prompt"/);
  }
});

test('a meeting takes a reviewer as read-only, says that nothing started, and accepts what it was opened with', async () => {
  const { boss, project, home } = await office();
  const [ann] = membersNamed('ann');
  const bob = { id: 'bob', provider: 'scripted', role: 'Security-Reviewer' };
  const opening = { title: 'Plan', cwd: project, members: [ann, bob], prompt: 'Go.' };
  const { group_id, members, next } = await boss.call('run_round', opening);
  expect.soft(members[1].access).toBe('read');
  expect.soft(next).toMatch(/No round started.*"ann","bob"/);
  expect.soft((await boss.refusal('run_round', { ...opening, isolated: true })).next).toMatch(/^Omit isolated/);
  const writer = { ...opening, members: [ann, { ...bob, access: 'write' }] };
  expect((await boss.refusal('run_round', writer)).code).toBe('access_mismatch');

  for (const change of [{ title: 'Other' }, { cwd: home }, { members: [ann, { ...bob, provider: 'codex' }] }])
    expect((await boss.refusal('run_round', { ...opening, group_id, ...change })).message).toMatch(/only opens/);
  const round = await holdRound(boss, { ...opening, group_id, seats: ['Bob'] });
  expect(await boss.look(round.seats[0])).toHaveProperty('read_only');
  const entry = round.entries.at(-1).message_id.replace(group_id, group_id.slice(0, 6));
  expect((await boss.run('[[history]]', { forward: [entry] })).output).toContain('the member bob');
});

test('naming your own offer leaves it, and release: false does not stop a claim', async () => {
  const { boss, anotherBoss } = await office();
  const { workspace_id } = await boss.call('handover', { release: true, note: 'Half done.' });
  const own = await boss.call('handover', { workspace_id });
  expect.soft(own).toMatchObject({ status: 'yours', next: expect.stringContaining('still offered') });
  const claim = { workspace_id, release: false, manager_session_id: 'second-chat' };
  expect(await (await anotherBoss()).call('handover', claim)).toMatchObject({ status: 'claimed', note: 'Half done.' });
  expect((await boss.refusal('handover', { workspace_id, release: false })).code).toBe('not_yours');
});

test('a reviewer names the worktree that it ran in, and a failed set-up offers no follow-up', async () => {
  const { boss, configure, project } = await office();
  configure({ projects: { [project]: { worktree: { copy: ['.env*'] } } } });
  const built = await boss.run('[[write a.txt one]]', { worktree: true });
  expect.soft(built.warnings.join()).toContain(".env* is in the project's worktree.copy");
  const { invocation_id } = await boss.run('x', { cwd: built.worktree.path, access: 'read' });
  expect((await boss.call('worktree', { action: 'diff', invocation_id })).diff).toContain('+one');

  configure({ projects: { [project]: { worktree: { setup: 'false' } } } });
  const failed = await boss.run('x', { worktree: true });
  expect((await boss.call('wait', { ids: [failed.invocation_id] })).next).not.toContain('session_id');
  expect((await boss.call('cancel', { id: failed.invocation_id })).next).not.toContain('session_id');
  const followUp = { prompt: 'x', session_id: failed.invocation_id };
  expect((await boss.refusal('start_agent', followUp)).message).toContain('has no thread');
});

test("a native post is first of all for the boss's own subagent", async () => {
  const { anotherBoss, project } = await office({
    providers: { spare: { protocol: 'acp', command: scriptedSeat } },
    posts: { 'worker-hard': { provider: 'claude' }, 'explorer-hard': { provider: 'spare' } },
  });
  const boss = await anotherBoss({ name: 'claude-code' });
  const { next } = await boss.refusal('start_agent', { prompt: 'x', cwd: project, seat: 'worker-hard' });
  expect(next).toMatch(/^Give it to your own subagent.*replacement/);
});
