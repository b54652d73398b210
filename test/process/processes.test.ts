import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { LocalMachine } from '../../src/process/local-machine.ts';
import { psTable } from '../../src/process/process-table.ts';

async function runSeat(script, ...args) {
  let terminal = '';
  const command = { argv: ['/bin/sh', '-c', script, 'sh', ...args], cwd: '/', env: { PATH: '/usr/bin:/bin' } };
  const child = await new LocalMachine({ homeId: `test${process.pid}` }).spawn(
    command,
    'seat',
    (more) => (terminal += more),
  );
  const [output, exit] = await Promise.all([text(child.output), child.exited]);
  return { output, exit, terminal };
}

test('a seat has pipes for its protocol and a terminal for all else', async () => {
  const { output, terminal, exit } = await runSeat(
    '[ -t 0 ] || [ -t 1 ] || echo pipes; [ -t 2 ] && echo prompt >/dev/tty; exit 3',
  );
  expect([output, terminal, exit.code]).toEqual(['pipes\n', 'prompt\r\n', 3]);
});

test('arguments arrive as they were', async () => {
  const args = ['a b', '$(echo no)', '"\'', 'two\nlines', ''];
  expect((await runSeat('printf "%s|" "$@"', ...args)).output).toBe(`${args.join('|')}|`);
});

test('input that is closed straight after the start still arrives, and ends', async () => {
  const machine = new LocalMachine({ homeId: `test${process.pid}` });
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
  expect(await psTable.marked([], marker)).toEqual([children[0].pid]);
  expect(await psTable.one(children[0].pid)).toMatchObject({ parent: process.pid });
});

test('what is typed at a seat reaches whatever asks on its terminal', async () => {
  const command = { argv: ['/bin/sh', '-c', 'read word </dev/tty; echo "got $word"'], cwd: '/', env: {} };
  const child = await new LocalMachine({ homeId: `test${process.pid}` }).spawn(command, 'seat', () => {});
  child.type('secret\r');
  expect(await text(child.output)).toBe('got secret\n');
});
