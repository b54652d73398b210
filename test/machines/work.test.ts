import { existsSync, mkdirSync, readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { holdRound, membersNamed } from '../support/meeting.ts';
import { living, pidsIn } from '../support/processes.ts';
import { scriptedSeat } from '../support/sandbox.ts';
import { farOffice, unasked } from './far-office.ts';

test('real Codex behind ssh asks, edits, is checked, stays warm and resumes, all on one connection', async () => {
  const { boss, far, model, there, sshd, script, configure, via } = await farOffice('ssh');
  const task = await boss.start('[[write made.txt far]] [[say Done.]]', { ...there, provider: 'codex' });
  const first = await boss.result(task);
  expect(first).toMatchObject({ status: 'succeeded', machine: 'big', output: 'Done.', files_changed: ['made.txt'] });

  const { session_id } = first;
  const asking = await boss.start('[[run touch asked]] [[say Asked.]]', { session_id });
  await boss.call('answer_prompt', { ...(await boss.prompt(asking)).ids, decision: 'allow' });
  expect(await boss.result(asking)).toMatchObject({ output: 'Asked.', machine: 'big', cwd: far.project });
  expect(existsSync(join(far.project, 'asked'))).toBe(true);
  expect(sshd.logins()).toBe(1);

  await script(['stop']);
  configure({ machines: { big: { via } }, providers: { codex: { tier: 'full' } } });
  expect(await boss.run('[[say Again.]]', { session_id, check: 'cat made.txt' })).toMatchObject({
    session_id,
    output: 'Again.',
    check: { exit_code: 0, output: expect.stringContaining('far') },
  });
  expect(JSON.stringify(far.model.requests.at(-1))).toContain('made.txt');
  expect(model.requests).toEqual([]);
});

test('real Claude Code behind ssh asks before a command', async () => {
  const { boss, there } = await farOffice('ssh');
  const task = await boss.start('[[run node -p 40+2]] [[result]]', { ...there, provider: 'claude' });
  await boss.call('answer_prompt', { ...(await boss.prompt(task)).ids, decision: 'allow' });
  expect(await boss.result(task)).toMatchObject({ status: 'succeeded', output: expect.stringContaining('42') });
});

describe.each(['ssh', 'env'])('behind %s', (kind) => {
  test('paths, arguments and variables arrive as they were, and no local key crosses', async () => {
    const odd = `a 'b' "c" $HOME \`id\` \\ ;*\n修复`;
    const noting = ['/bin/sh', '-c', 'printf %s "$0" >argument; env >env; printf %s "$ODD" >odd; exec "$@"', odd];
    const { anotherBoss, env, far } = await farOffice(kind, {
      machine: { providers: { scripted: { command: [...noting, ...scriptedSeat], env: { ODD: odd } } } },
      settings: { providers: { scripted: { env: { DEPLOY_TOKEN: 'of-the-settings' } } } },
    });
    const cwd = join(far.project, odd);
    mkdirSync(cwd);
    const boss = await anotherBoss({ env: { ...env, SHOP_API_KEY: 'of-the-boss' } });
    expect(await boss.run('[[say here]]', { machine: 'big', cwd })).toMatchObject({ output: 'here', cwd });
    const read = (name) => readFileSync(join(cwd, name), 'utf8');
    expect([read('argument'), read('odd')]).toEqual([odd, odd]);
    expect(read('env')).toContain(`HOME=${far.home}\n`);
    expect(read('env')).not.toMatch(/of-the-/);
  });

  test('a task is steered and cancelled, and its whole tree ends', async () => {
    const { boss, far, there } = await farOffice(kind, { settings: unasked });
    const steered = await boss.start('[[run echo $$ >first]] [[sleep 600000]]', there);
    await pidsIn(join(far.project, 'first'));
    await boss.call('steer', { invocation_id: steered.invocation_id, message: '[[say Steered.]]' });
    expect((await boss.result(steered)).output).toBe('Steered.');

    const task = await boss.start('[[run setsid sleep 600 & echo $! >>pids; echo $$ >>pids; wait]]', there);
    const pids = await pidsIn(join(far.project, 'pids'), 2);
    expect((await boss.call('cancel', { id: task.invocation_id })).invocation.status).toBe('cancelled');
    expect(await living(pids)).toEqual([]);
  });

  test('a worktree is made, shown, merged and landed there', async () => {
    const { boss, far, there, script } = await farOffice(kind, { settings: unasked });
    const { invocation_id, session_id, cwd } = await boss.run('[[write notes.md draft]]', { ...there, worktree: true });
    expect(cwd).toContain(join(realpathSync(far.home), '.seatmux/worktrees'));
    expect((await script(['worktrees'])).stdout).toContain(`big:${cwd}`);
    expect(JSON.stringify(await boss.call('worktree', { action: 'diff', invocation_id }))).toContain('+draft');
    expect((await boss.call('worktree', { action: 'merge', invocation_id })).status).toBe('merged');
    expect(readFileSync(join(far.project, 'notes.md'), 'utf8')).toContain('draft');

    await boss.run('[[write notes.md final]]', { session_id });
    const landing = await boss.call('worktree', { action: 'land', invocation_id, check: 'grep final notes.md' });
    expect(await boss.result(landing)).toMatchObject({ outcome: 'passed', machine: 'big', landed: { branch: 'main' } });
    expect(readFileSync(join(far.project, 'notes.md'), 'utf8')).toContain('final');
  });
});

test('a member, a post and `run` each pick a machine, and a thread stays on its own', async () => {
  const posts = { 'worker-easy': { provider: 'scripted', machine: 'big' } };
  const { boss, far, project, there, script } = await farOffice('env', {
    settings: { ...unasked, posts, orchestration: 'split' },
  });
  const where = '[[run echo $HOME]] [[result]]';
  const [near, away] = membersNamed('near', 'away').map((member) => ({ ...member, access: 'write' }));
  const members = [near, { ...away, ...there }];
  const instructions = { near: where, away: where };
  const { answers } = await holdRound(boss, {
    members,
    cwd: project,
    seats: ['near', 'away'],
    prompt: 'x',
    instructions,
  });
  expect([answers.near.includes(far.home), answers.away.includes(far.home)]).toEqual([false, true]);

  const { session_id, machine } = await boss.run('x', { seat: 'worker-easy', cwd: far.project });
  expect(machine).toBe('big');
  const codeOf = async (more) => (await boss.refusal('start_agent', boss.task('x', more))).code;
  expect(await codeOf({ session_id, machine: 'local' })).toBe('machine_mismatch');
  expect(await codeOf({ machine: 'bug' })).toBe('unknown_machine');
  expect(await codeOf({ machine: 'big', cwd: join(far.root, 'none') })).toBe('invalid_cwd');

  const run = (...flags) => script(['run', 'scripted', '--machine', 'BIG', ...flags, where]);
  expect(await run('--cwd', far.project)).toMatchObject({
    stdout: expect.stringContaining(far.home),
    stderr: expect.stringContaining('scripted@big'),
  });
  expect((await run()).stderr).toContain('absolute path on big');
  for (const [who, cwd] of [
    ['scripted@big', far.project],
    ['scripted', `big:${far.project}`],
  ])
    expect((await script(['run', who, '--cwd', cwd, where])).stdout).toContain(far.home);
  const met = await script(['meet', '--with', 'scripted@big,scripted', '--cwd', far.project, '--json', 'x']);
  expect(JSON.parse(met.stdout).seats.map((seat) => seat.machine)).toEqual(['big', undefined]);
});

test('a machine has its own cap and its own cooldowns', async () => {
  const { boss, there } = await farOffice('env', { machine: { max_running: 1 } });
  const busy = await boss.start('[[run true]] [[fail 402]]', there);
  const prompt = await boss.prompt(busy);
  expect((await boss.refusal('start_agent', boss.task('x', there))).message).toContain('running on big');
  expect((await boss.run('x')).status).toBe('succeeded');

  await boss.call('answer_prompt', { ...prompt.ids, decision: 'allow' });
  expect((await boss.result(busy)).status).toBe('blocked');
  expect((await boss.refusal('start_agent', boss.task('x', there))).code).toBe('provider_cooling_down');
  expect((await boss.run('x')).status).toBe('succeeded');
});

test('the control room starts a task on a machine, and names it', async () => {
  const { room: openRoom, far, json } = await farOffice('env');
  const room = openRoom({ columns: 120 });
  await room.shows('new task');
  room.press('c');
  await room.shows(/Who.*claude/);
  room.press(`[[say From afar.]]\t\tbig:${far.project}\r`);
  await room.shows(/claude@big[^]*From afar\./);
  expect(await json('ls')).toMatchObject([{ machine: 'big', cwd: far.project }]);
});
