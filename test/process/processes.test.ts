import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { LocalMachine } from '../../src/process/local-machine.ts';
import { psTable } from '../../src/process/process-table.ts';
import { shellCommand } from '../../src/process/shell-command.ts';
import { sandbox } from '../support/sandbox.ts';

const machine = new LocalMachine({ homeId: `test${process.pid}` });

async function runSeat(script, ...args) {
  let terminal = '';
  const command = { argv: ['/bin/sh', '-c', script, 'sh', ...args], cwd: '/', env: { PATH: '/usr/bin:/bin' } };
  const child = await machine.spawn(command, 'seat', (more) => (terminal += more));
  const [output, exit] = await Promise.all([text(child.output), child.exited]);
  return { output, exit, terminal };
}

test('a seat has sockets for its protocol and a terminal for all else', async () => {
  const { output, terminal, exit } = await runSeat(
    '[ -S /dev/fd/0 ] && [ -S /dev/fd/1 ] && echo sockets; [ -t 2 ] && echo prompt >/dev/tty; exit 3',
  );
  expect([output, terminal, exit.code]).toEqual(['sockets\n', 'prompt\r\n', 3]);
});

test('a seat holds no terminal of another process, and leaves no descriptor open when it ends', async () => {
  const command = { argv: ['/bin/cat'], cwd: '/', env: {} };
  const others = [
    await machine.spawn(command, 'other', () => {}),
    await machine.spawnBoss(command, 'boss', { columns: 80, rows: 24 }, () => {}),
  ];
  onTestFinished(() => Promise.all(others.map((other) => other.end())));
  const before = readdirSync('/dev/fd').length;
  const terminals = '[...Array(256).keys()].filter(tty.isatty).join()';
  expect((await runSeat('exec "$@"', process.execPath, '-p', terminals)).output).toBe('2\n');
  await expect(machine.spawn({ ...command, cwd: '/no/such/folder' }, 'seat', () => {})).rejects.toThrow('/no/such');
  await expect.poll(() => readdirSync('/dev/fd').length).toBe(before);
});

test('a write to a seat that no longer reads is dropped, and its output ends only with the seat', async () => {
  const command = { argv: ['/bin/sh', '-c', 'exec <&- >&-; echo closed >&2; read _ </dev/tty'], cwd: '/', env: {} };
  let terminal = '';
  const child = await machine.spawn(command, 'seat', (more) => (terminal += more));
  child.output.resume();
  await expect.poll(() => terminal).toContain('closed');
  expect(await new Promise((resolve) => child.input.write('late', resolve))).toBeFalsy();
  expect(child.output.readableEnded).toBe(false);
  child.type('\r');
  await child.exited;
  expect(child.output.readableEnded).toBe(true);
});

test.for([
  ['opens its output by name', 'echo a >/dev/stdout; echo b >/dev/stderr; cat /dev/stdin; exit 3', 'a\nb\n', 3],
  ['leaves a process behind', 'sleep 600 & seq 50000 | tail -n 1', '50000\n', 0],
  ['signals its own group', 'trap "" TERM; kill 0; echo alive', 'alive\n', 0],
  ['is interrupted', 'kill -INT $$; echo alive', '', 130],
])('a shell command that %s keeps its output and exit code', async ([, command, output, code]) => {
  // A Mac's /bin/sh is bash.
  for (const shell of [['/bin/sh'], ['bash', '--norc', '--posix']])
    expect(await runSeat('exec "$@"', ...shell, ...shellCommand('check', command).slice(1))).toMatchObject({
      output,
      exit: { code },
    });
});

test('a seat behind `bash -c` does not run the start-up file of an interactive shell', async () => {
  const { home } = await sandbox();
  writeFileSync(join(home, '.bashrc'), 'echo Welcome');
  expect((await runSeat('HOME=$1 exec bash -c "echo protocol"', home)).output).toBe('protocol\n');
});

test('arguments arrive as they were', async () => {
  const args = ['a b', '$(echo no)', '"\'', 'two\nlines', ''];
  expect((await runSeat('printf "%s|" "$@"', ...args)).output).toBe(`${args.join('|')}|`);
});

test('input that is closed straight after the start still arrives, and ends', async () => {
  const command = { argv: ['/bin/cat'], cwd: '/', env: {} };
  for (let round = 0; round < 8; round++) {
    const child = await machine.spawn(command, 'seat', () => {});
    onTestFinished(child.end);
    child.input.write('\nall of it');
    child.input.destroy();
    expect(await text(child.output)).toBe('\nall of it');
  }
});

test('the last bytes before an exit are not dropped', async () => {
  const { output, terminal } = await runSeat('seq 20000; seq 20000 >&2');
  expect([output.endsWith('\n20000\n'), terminal.endsWith('\n20000\r\n')]).toEqual([true, true]);
});

test('the table that macOS uses finds a marker in the environment, and not one in the arguments', async () => {
  const marker = `MARK=${process.pid}:`;
  const start = (args, env) =>
    spawn(process.execPath, ['-e', 'console.log(); process.stdin.resume()', ...args], { env });
  const children = [start([], { MARK: `${process.pid}:seat` }), start([marker], {})];
  onTestFinished(() => children.forEach((child) => child.kill()));
  await Promise.all(children.map((child) => once(child.stdout, 'data')));
  const found = await psTable.environments(await psTable.all(), marker);
  expect([...found]).toMatchObject([[children[0].pid, { MARK: `${process.pid}:seat` }]]);
  expect(await psTable.one(children[0].pid)).toMatchObject({ parent: process.pid });
  children[0].kill();
  await once(children[0], 'exit');
  expect(await psTable.one(children[0].pid)).toBeUndefined();
});

test('what is typed at a seat reaches whatever asks on its terminal', async () => {
  const command = { argv: ['/bin/sh', '-c', 'read word </dev/tty; echo "got $word"'], cwd: '/', env: {} };
  const child = await machine.spawn(command, 'seat', () => {});
  child.type('secret\r');
  expect(await text(child.output)).toBe('got secret\n');
});
