import { existsSync, mkdirSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { office } from '../support/office.ts';

/** Types a line until it is taken: one that comes before the prompt has settled is dropped, and the prompt asks again. */
async function typeAnswer(terminal, question, line, taken) {
  const timesAsked = () => terminal.raw().split(question).length;
  await terminal.shows(question);
  while (!terminal.raw().includes(taken)) {
    const before = timesAsked();
    terminal.press(`${line}\r`);
    await terminal.until(() => terminal.raw().includes(taken) || timesAsked() > before);
  }
}

test('run prints progress on stderr and only the answer on stdout, and --resume continues the thread', async () => {
  const { script, project, home } = await office();
  mkdirSync(join(project, 'sub'));
  const first = await script([
    'run',
    'scripted',
    '[[say Looking.]] [[write a.txt x]] [[say The answer.]]',
    '--cwd',
    'sub',
  ]);
  expect(first).toMatchObject({ exitCode: 0, stdout: 'The answer.' });
  expect(first.stderr).toMatch(/Looking\.[^]*a\.txt[^]*changed: sub\/a\.txt\nunchecked/);

  const [, session] = /session (\S+)/.exec(first.stderr);
  const second = await script(['run', 'scripted', '-', '--resume', session, '--json'], {
    input: '\uFEFF[[history]]\r\n',
    cwd: home,
  });
  expect(JSON.parse(second.stdout)).toMatchObject({
    cwd: realpathSync(join(project, 'sub')),
    output: expect.stringContaining('[say Looking.]'),
  });
});

test('exit codes tell done, failed or refused, and wrong usage apart', async () => {
  const { script } = await office();
  const outcome = async (...args) => {
    const { exitCode, stdout, stderr } = await script(args);
    return [exitCode, stdout + stderr];
  };
  expect(await outcome('run', 'scripted', '[[fail 401]]')).toEqual([1, expect.stringContaining('invalid_api_key')]);
  expect(await outcome('run', 'codx', 'x')).toEqual([1, expect.stringContaining('Did you mean "codex"')]);
  expect(await outcome('show', 'zzz')).toEqual([1, expect.stringContaining('No task or meeting has the id')]);
  expect(await outcome()).toEqual([1, expect.stringMatching(/needs a terminal[^]*seatmux run/)]);
  expect(await outcome('run', 'scripted')).toEqual([2, expect.stringContaining("missing required argument 'brief'")]);
  expect(await outcome('stauts')).toEqual([2, expect.stringContaining('Did you mean status')]);
  expect(await outcome('ls', '--limit', 'all')).toEqual([2, expect.stringContaining('whole number')]);
  expect(await outcome('--help')).toEqual([0, expect.stringContaining('Usage: seatmux')]);
});

test('status, prompts and stop start no supervisor', async () => {
  const { script, json, seatmuxHome } = await office();
  expect(await json('prompts')).toEqual([]);
  expect(await script(['stop'])).toMatchObject({ exitCode: 0, stdout: 'No supervisor is running.' });
  expect(await json('status')).toEqual({
    supervisor: null,
    running: 0,
    queued: 0,
    prompts: 0,
    gates: 0,
    unread_failures: 0,
    unread_results: 0,
  });
  expect(existsSync(join(seatmuxHome, 'seatmux.db'))).toBe(false);
});

test('detached tasks are listed, shown by a prefix and collected by wait', async () => {
  const { script, json } = await office();
  const { stdout: first } = await script([
    'run',
    'scripted',
    '[[pretend Read notes | 3 lines]] [[say one]]',
    '--detach',
  ]);
  const { stdout: second } = await script(['run', 'scripted', '[[fail 500]]', '--detach']);
  const waited = await script(['wait', '--json']);
  expect(waited.exitCode).toBe(1);
  expect(Object.fromEntries(JSON.parse(waited.stdout).map((result) => [result.invocation_id, result.status]))).toEqual({
    [first]: 'succeeded',
    [second]: 'failed',
  });
  expect(await json('wait')).toEqual([]);
  expect(await script(['wait', first.slice(0, 6)])).toMatchObject({ exitCode: 0, stdout: 'one' });
  expect((await script(['ls'])).stdout).toMatch(new RegExp(`${second} +failed +scripted.*\n${first} +unchecked`));
  expect((await script(['show', first.slice(0, 6).toUpperCase()])).stdout).toMatch(
    /unchecked[^]*● .*Read notes\n +│ 3 lines\n +one/,
  );
});

test('on a terminal, run asks its prompts there, and a line typed ahead answers none', async () => {
  const { person, project } = await office();
  const terminal = person(['run', 'scripted', '[[run touch made]] [[ask Which? | Red | Blue]] [[result]]']);
  terminal.press('y\r');
  await terminal.shows(/touch made[^]*Allow\?[^]*Allow\?/);
  expect(existsSync(join(project, 'made'))).toBe(false);
  await typeAnswer(terminal, 'Allow?', 'y', 'allowed by the person');
  await typeAnswer(terminal, 'Answer:', '2', 'answered by the person');
  expect((await terminal.exited).exitCode).toBe(0);
  expect(terminal.text()).toMatch(/Blue.*\nchanged: made/);
});

test('with no terminal, run prints the id of a prompt and waits for the person', async () => {
  const { script, person, json, decisions } = await office();
  const running = script(['run', 'scripted', '[[run true]] [[ask Which? | Red | Blue]] [[result]]']);
  let progress = '';
  running.stderr.on('data', (text) => (progress += text));
  const idFor = async (verb) => {
    const pattern = new RegExp(`seatmux ${verb} (\\w+)`);
    await expect.poll(() => progress).toMatch(pattern);
    return pattern.exec(progress)[1];
  };
  await person(['deny', await idFor('allow'), '--reason', 'Not that.']).shows('Denied.');
  await person(['answer', await idFor('answer'), 'blue']).shows('Answered.');
  expect(await running).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('Blue') });
  expect(await decisions((await json('ls'))[0])).toMatchObject([
    { decision: 'deny', by: 'user', reason: 'Not that.' },
    { decision: 'answer', by: 'user', answers: { 'Which?': ['Blue'] } },
  ]);
});

test('Ctrl-C cancels the task of run', async () => {
  const { person, json } = await office();
  const terminal = person(['run', 'scripted', '[[pretend Working | on it]] [[sleep 600000]]']);
  await terminal.shows('on it');
  terminal.press('\x03');
  expect((await terminal.exited).exitCode).toBe(1);
  expect(await json('ls')).toMatchObject([{ status: 'cancelled' }]);
});

test("the person cancels a boss's task, and the boss is told who did", async () => {
  const { boss, person } = await office();
  const task = await boss.start('[[sleep 600000]]');
  await person(['cancel', task.invocation_id]).shows('Cancelled');
  expect((await boss.call('wait')).updates).toMatchObject([{ status: 'cancelled', cancelled_by: 'user' }]);
});

test('escape sequences from a seat or a boss never reach the terminal', async () => {
  const { boss, person } = await office();
  const trick = 'a\x1b]52;c;aGk=\x07\x1b[2J\u202eb';
  const done = await boss.run(`[[pretend ${trick} | ${trick}]] [[tty ${trick}]] [[say ${trick}]]`, {
    title: trick,
    role: trick,
  });
  await boss.prompt(await boss.start(`[[run /bin/echo ${trick}]]`));
  for (const args of [['ls'], ['show', done.invocation_id], ['wait', done.invocation_id], ['prompts']]) {
    const terminal = person(args);
    await terminal.exited;
    expect(terminal.raw()).toMatch(args[0] === 'prompts' ? 'a␛]52;c;aGk=␇␛[2J‹U+202E›b' : 'ab');
    expect(terminal.raw()).not.toMatch(/[\x1b\x07\u202e]/);
  }
});
