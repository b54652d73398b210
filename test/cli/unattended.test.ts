import { existsSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { command, runCommand } from '../support/command.ts';
import { membersNamed, roundWhen, seatIn } from '../support/meeting.ts';
import { office } from '../support/office.ts';
import { sandbox } from '../support/sandbox.ts';
import { ownSupervisor, shareSupervisor } from '../support/shared-supervisor.ts';

shareSupervisor();

const pair = ['--with', 'scripted,scripted'];

async function openPrompts(json, count = 1) {
  await expect.poll(() => json('prompts')).toHaveLength(count);
  return json('prompts');
}

describe('--on-prompt deny', () => {
  test('declines commands and questions, tells the model why, and says so on stderr and in the JSON', async () => {
    const { script, project, decisions } = await office();
    const brief = '[[run touch x]] [[ask Which? | Red | Blue]] [[run make]] [[result]]';
    const { exitCode, stdout, stderr } = await script(['run', 'scripted', brief, '--on-prompt', 'Deny', '--json']);
    const result = JSON.parse(stdout);
    expect(exitCode).toBe(0);
    expect(existsSync(join(project, 'x'))).toBe(false);
    expect(result.output).toContain('unattended, so nobody can allow this');
    expect(result.warnings.join('\n')).toMatch(/denied prompt \w+ \(touch x\)[^]*\(Which\?\)[^]*\(make\)/);
    expect(stderr).toMatch(/\$ touch x[^]*Denying it.*rules\.allow in \S+config\.json[^]*Which\?[^]*in the brief/);
    expect(await decisions(result)).toMatchObject([
      { decision: 'deny', by: 'script' },
      { decision: 'deny', by: 'script', reason: expect.stringContaining('nobody can answer') },
      { decision: 'deny', by: 'script' },
    ]);
  });

  test('a denied widening, a denied or failed check and incomplete work are no pass', async () => {
    const { script } = await office({ rules: { deny: ['make *'] } });
    const ending = async (...args) => {
      const { exitCode, stdout } = await script(['run', 'scripted', ...args, '--on-prompt', 'deny', '--json']);
      return [exitCode, JSON.parse(stdout).outcome];
    };
    expect(await ending('x', '--tier', 'full')).toEqual([1, 'blocked']);
    expect(await ending('x', '--check', 'make')).toEqual([1, 'check_failed']);
    expect(await ending('[[run touch x]]', '--check', 'test -e x')).toEqual([1, 'check_failed']);
    expect(await ending('[[run touch x]] [[say STATUS: partial]]')).toEqual([1, 'incomplete']);
    expect(await ending('[[write x 1]]', '--check', 'test -e x')).toEqual([0, 'passed']);
  });

  test("asks nothing on a terminal, and keeps the prompt's secrets off it", async () => {
    const { person, env } = await office();
    const secret = 'hunter2-hunter2-hunter2';
    const args = ['run', 'scripted', `[[run touch ${secret}]] [[say Done.]]`, '--on-prompt', 'deny'];
    const terminal = person(args, { env: { ...env, DEPLOY_TOKEN: secret } });
    expect((await terminal.exited).exitCode).toBe(0);
    expect(terminal.raw()).toMatch(/\$ touch[^]*Denying it[^]*Done\./);
    expect(terminal.raw()).not.toMatch(/Allow\?|hunter2/);
  });

  test('declines the prompts of every member of a meeting', async () => {
    const { script } = await office();
    const topic = '[[ask Which? | Red | Blue]] [[say Red.]]';
    const { exitCode, stdout } = await script([
      'meet',
      ...pair,
      topic,
      '--rounds',
      '1',
      '--on-prompt',
      'deny',
      '--json',
    ]);
    const { rounds, warnings } = JSON.parse(stdout);
    expect(exitCode).toBe(0);
    expect(rounds[0].seats.map(({ status }) => status)).toEqual(['succeeded', 'succeeded']);
    expect(warnings.filter((text) => text.includes('(Which?)'))).toHaveLength(2);
  });
});

describe('--on-prompt fail', () => {
  test('ends the task at its first prompt, and says which it was and how to allow it', async () => {
    ownSupervisor();
    const { script, project, json } = await office();
    const brief = '[[run touch x]] [[write later 1]]';
    const { exitCode, stdout, stderr } = await script(['run', 'scripted', brief, '--on-prompt', 'fail', '--json']);
    const { outcome, warnings } = JSON.parse(stdout);
    expect([exitCode, outcome]).toEqual([1, 'cancelled']);
    expect(warnings.at(-1)).toMatch(/--on-prompt fail cancelled \w+ at prompt \w+ \(touch x\).*rules\.allow/);
    expect(stderr).toMatch(/\$ touch x[^]*Cancelling.*rules\.allow/);
    expect(existsSync(join(project, 'x'))).toBe(false);
    expect(await json('status')).toMatchObject({ running: 0, prompts: 0 });
    expect((await script(['run', 'scripted', '[[write a 1]]', '--on-prompt', 'fail'])).exitCode).toBe(0);
  });

  test('ends a task that asks for a wider tier before it starts', async () => {
    const { script } = await office();
    expect(await script(['run', 'scripted', 'x', '--tier', 'full', '--on-prompt', 'fail'])).toMatchObject({
      exitCode: 1,
      stderr: expect.stringMatching(/wider permissions[^]*set providers\.scripted\.tier[^]*had not started/),
    });
  });

  test('ends the whole round and holds no other, on a terminal too', async () => {
    ownSupervisor();
    const { person, json } = await office();
    const terminal = person(['meet', ...pair, '[[ask Which? | Red | Blue]]', '--on-prompt', 'fail']);
    expect((await terminal.exited).exitCode).toBe(1);
    expect(terminal.raw().match(/Cancelling \w+-r1/g)).toHaveLength(1);
    const meeting = (await json('ls')).find(({ group_id }) => group_id);
    expect(meeting.last_round).toMatchObject({ round: 1, status: 'cancelled' });
  });

  test('leaves alone a round that somebody else is holding in the meeting', async () => {
    const { boss, script, project, json } = await office();
    const opening = { title: 'Plan', cwd: project, members: membersNamed('ann', 'bob'), seats: ['ann'] };
    const { group_id, round } = await boss.call('run_round', { ...opening, prompt: '[[ask Which? | Red | Blue]]' });
    await roundWhen(boss, round, (now) => seatIn(now, 'ann').prompts);
    const { exitCode, stderr } = await script(['meet', '--continue', group_id, 'More?', '--on-prompt', 'fail']);
    expect(exitCode).toBe(1);
    expect(stderr).not.toContain('Cancelling');
    expect(await json('prompts')).toHaveLength(1);
  });
});

test.each([
  ['deny', 'answer', 0, 2],
  ['fail', 'cancel', 1, 1],
  ['deny', 'watch', 0, 2],
])('--on-prompt %s holds when the connection is cut at %s', async (mode, method, code, promptCount) => {
  const { env, project } = await office();
  const cutting = [
    command[0],
    '-r',
    fileURLToPath(new URL('../faults/cut-connection.cjs', import.meta.url)),
    command[1],
  ];
  const args = ['run', 'scripted', '[[run touch x]] [[run make]]', '--on-prompt', mode];
  const { exitCode, stderr } = await runCommand(args, { env: { ...env, CUT_AT: method }, cwd: project }, cutting);
  expect(stderr).toContain('The connection was cut.');
  expect([exitCode, stderr.match(/^Prompt /gm).length]).toEqual([code, promptCount]);
});

test('--detach with deny or fail, and an unknown action, are wrong usage and start nothing', async () => {
  ownSupervisor();
  const { script, json } = await office();
  const run = (...flags) => script(['run', 'scripted', 'x', '--on-prompt', ...flags]);
  const refused = (text) => ({ exitCode: 2, stderr: expect.stringContaining(text) });
  expect(await run('deny', '--detach')).toMatchObject(refused('cannot go with --detach'));
  expect(await run('allow')).toMatchObject(refused('wait, deny, fail'));
  expect(await json('ls')).toEqual([]);
  expect((await run('wait', '--detach')).exitCode).toBe(0);
});

test('--title names the task, and a blank one leaves it the start of its brief', async () => {
  ownSupervisor();
  const { script, json } = await office();
  await script(['run', 'scripted', 'First brief', '--title', 'Nightly \x1b[2Jfix']);
  await script(['run', 'scripted', 'Second brief', '--title', ' ']);
  expect((await json('ls')).map(({ title }) => title)).toEqual(['Second brief', 'Nightly fix']);
});

describe('a script', () => {
  test('is told what run waits for, and may deny that prompt but not allow or answer it', async () => {
    const { script, json, decisions } = await office();
    const running = script(['run', 'scripted', '[[run touch x]] [[ask Which? | Red | Blue]]']);
    let progress = '';
    running.stderr.on('data', (text) => (progress += text));
    await expect.poll(() => progress).toMatch(/touch x[^]*Waiting until the person answers[^]*--on-prompt deny/);
    const refused = { exitCode: 1, stderr: expect.stringContaining('may only deny') };

    const [permission] = await openPrompts(json);
    expect(await script(['allow', permission.prompt_id])).toMatchObject(refused);
    expect((await script(['deny', permission.prompt_id, '--reason', 'No.'])).stdout).toBe('Denied.');
    const [question] = await openPrompts(json);
    expect(await script(['answer', question.prompt_id, 'Red'])).toMatchObject(refused);
    await script(['deny', question.prompt_id]);
    expect((await running).exitCode).toBe(0);
    expect(await decisions(question)).toMatchObject([
      { decision: 'deny', by: 'script', reason: 'No.' },
      { decision: 'deny', by: 'script' },
    ]);
  });

  test("may deny for the members of a script's meeting", async () => {
    const { script, json, decisions } = await office();
    const meeting = script(['meet', ...pair, '[[ask Which? | Red | Blue]]', '--rounds', '1']);
    const prompts = await openPrompts(json, 2);
    for (const { prompt_id } of prompts) expect((await script(['deny', prompt_id])).exitCode).toBe(0);
    expect((await meeting).exitCode).toBe(0);
    expect(await decisions(prompts[1])).toMatchObject([{ decision: 'deny', by: 'script' }]);
  });

  test("may not deny for the person's task, a boss's task or a boss's meeting", async () => {
    const { boss, person, script, json, project } = await office();
    await person(['run', 'scripted', '[[run touch x]]', '--detach']).exited;
    await boss.start('[[run touch y]]');
    const opening = { title: 'Plan', cwd: project, members: membersNamed('ann', 'bob'), seats: ['ann'] };
    await boss.call('run_round', { ...opening, prompt: '[[ask Which? | Red | Blue]]' });
    for (const { prompt_id } of await openPrompts(json, 3))
      expect((await script(['deny', prompt_id])).stderr).toContain('tasks that a script started');
    expect(await json('prompts')).toHaveLength(3);
  });
});

describe('the CI recipe of the docs, with the real Claude Code,', () => {
  async function runRecipe(directives) {
    const { env, project, root, model } = await sandbox();
    const page = readFileSync(new URL('../../docs/unattended.md', import.meta.url), 'utf8');
    const [, recipe] = /## A CI recipe[^]*?```sh\n([^]*?)```/.exec(page);
    symlinkSync(command[1], join(root, 'bin/seatmux'));
    symlinkSync(join(dirname(process.execPath), 'npm'), join(root, 'bin/npm'));
    writeFileSync(
      join(project, 'package.json'),
      JSON.stringify({ scripts: { test: 'touch tested && test -e fixed' } }),
    );
    model.scriptFor = () => directives(project);
    const options = { env: { ...env, npm_config_update_notifier: 'false' }, extendEnv: false, cwd: project };
    const { exitCode, stderr } = await execa('/bin/sh', ['-c', recipe], { ...options, reject: false, input: '' });
    return { exitCode, stderr, project, result: JSON.parse(readFileSync(join(project, 'result.json'), 'utf8')) };
  }

  test('passes once the seat has fixed the tests, and denies what the settings do not allow', async () => {
    const { exitCode, stderr, project, result } = await runRecipe(
      (folder) =>
        `[[run # outside the sandbox\ntouch unasked]] [[write ${folder}/fixed 1]] [[run npm test]] [[result]]`,
    );
    expect([exitCode, result.outcome], stderr).toEqual([0, 'passed']);
    expect(result.output).toContain('test -e fixed');
    expect(stderr.match(/Denying it/g)).toHaveLength(1);
    expect(existsSync(join(project, 'unasked'))).toBe(false);
  });

  test('fails when the seat only says that it has', async () => {
    const { exitCode, result } = await runRecipe(() => '[[run # outside the sandbox\ntouch fixed]] [[result]]');
    expect([exitCode, result.outcome]).toEqual([1, 'check_failed']);
    expect(result.output).toContain('nobody can allow this');
  });
});
