import { getEventListeners } from 'node:events';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { LocalMachine } from '../../src/process/local-machine.ts';
import { shellOf } from '../git/shell.ts';
import { places, sandboxOn } from '../support/both-machines.ts';
import { office, spawnMcpServers } from '../support/office.ts';
import { living, pidsIn, untilGone } from '../support/processes.ts';

spawnMcpServers();

const reason = new Error('No longer wanted.');

describe.for(places)('%s', (place) => {
  async function open() {
    const { project, env, machine } = await sandboxOn(place);
    const stopper = new AbortController();
    const run = (script: string) => machine.run({ argv: ['sh', '-c', script], cwd: project, env }, stopper.signal);
    return { project, env, machine, stopper, run };
  }

  test('an abort ends git and its filter, and leaves no lock', async () => {
    const { project, env, stopper, run } = await open();
    await shellOf({ project, env })(`echo '* filter=slow' >.gitattributes; rm README.md
      git config filter.slow.smudge 'sleep 600 & echo $! >>pids; echo $PPID >>pids; wait'`);
    const running = run('exec git checkout README.md');
    const pids = await pidsIn(join(project, 'pids'), 2);
    expect(existsSync(join(project, '.git/index.lock'))).toBe(true);
    stopper.abort(reason);
    await expect(running).rejects.toBe(reason);
    expect(await living(pids)).toEqual([]);
    expect(existsSync(join(project, '.git/index.lock'))).toBe(false);
  });

  test('an abort ends an orphan that ignores SIGTERM, and no other command', async () => {
    const { project, env, machine, stopper, run } = await open();
    const waiting = { argv: ['sh', '-c', 'mkfifo gate; echo $$ >other; cat gate'], cwd: project, env };
    const other = machine.run(waiting, new AbortController().signal);
    const running = run('(trap "" TERM; sleep 600 & echo $! >pids); sleep 600');
    const [pids] = await Promise.all([pidsIn(join(project, 'pids')), pidsIn(join(project, 'other'))]);
    stopper.abort(reason);
    await expect(running).rejects.toBe(reason);
    expect(await living(pids)).toEqual([]);
    writeFileSync(join(project, 'gate'), 'open');
    expect(await other).toMatchObject({ code: 0, stdout: 'open' });
  });

  test('an abort straight after the start ends the command, and an earlier one starts nothing', async () => {
    const { project, stopper, run } = await open();
    const running = run('sleep 600');
    stopper.abort(reason);
    await expect(running).rejects.toBe(reason);
    await expect(run('touch ran')).rejects.toBe(reason);
    expect(existsSync(join(project, 'ran'))).toBe(false);
  });

  test('a command that is not aborted gives its result, and leaves no listener', async () => {
    const { project, env, machine, stopper, run } = await open();
    expect(await run('echo out; echo error >&2; exit 3')).toEqual({ code: 3, stdout: 'out\n', stderr: 'error\n' });
    const missing = await machine.run({ argv: ['no-such-program'], cwd: project, env }, stopper.signal);
    expect(missing.code).not.toBe(0);
    expect(missing.stderr).toContain('no-such-program');
    expect(getEventListeners(stopper.signal, 'abort')).toEqual([]);
  });
});

test('a NUL in an argument is a rejection', async () => {
  const { machine, env } = await sandboxOn('here');
  for (const signal of [undefined, new AbortController().signal])
    await expect(machine.run({ argv: ['echo', '\0'], cwd: '/', env }, signal)).rejects.toThrow('null bytes');
});

test("the next supervisor's sweep ends a command that had a signal, and spares one that had none", async () => {
  const { project, env } = await sandboxOn('here');
  const options = { homeId: `sweep${process.pid}` };
  const start = (file: string, signal?: AbortSignal) => {
    const argv = ['sh', '-c', `echo $$ >${file}; exec "$0" -e 'setInterval(() => {}, 1000)'`, process.execPath];
    void new LocalMachine(options).run({ argv, cwd: project, env: { ...env, TMUX: '/none,1,1' } }, signal);
    return pidsIn(join(project, file));
  };
  const [[ended], [spared]] = await Promise.all([start('ended', new AbortController().signal), start('spared')]);
  onTestFinished(() => void process.kill(spared));
  await new LocalMachine(options).sweep();
  expect(await living([ended, spared])).toEqual([spared]);
});

test('the watchdog of a killed supervisor ends a slow checkout', async () => {
  const { boss, project, env, supervisorPid } = await office();
  await shellOf({ project, env })(`echo 'README.md filter=slow' >.gitattributes; git add .; git commit -qm x
    git config filter.slow.smudge 'sleep 600 & echo $! >>~/pids; echo $PPID >>~/pids; wait'`);
  await boss.start('[[say Done.]]', { worktree: true });
  const pids = await pidsIn(join(env.HOME, 'pids'), 2);
  boss.pause();
  process.kill(await supervisorPid(), 'SIGKILL');
  await untilGone(pids);
});
