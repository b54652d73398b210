import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { RawInput } from '../../src/tui/screens/raw-input.ts';
import { office } from '../support/office.ts';
import { socketClient } from '../support/socket-client.ts';
import { leave } from './programs.ts';

/** A `terminal` seat that writes `opening`, and then prints every read and every new size. */
async function witness(opening: string) {
  const program = `process.stdin.setRawMode(true).on('data', (read) => console.log('got', JSON.stringify(String(read))));
    process.stdout.on('resize', () => console.log('size', process.stdout.columns, process.stdout.rows));
    console.log(${JSON.stringify(opening)} + 'ready');`;
  const opened = await office({ providers: { tool: { protocol: 'terminal', command: ['node', '-e', program] } } });
  const task = await opened.boss.start('Go', { provider: 'tool', title: 'Witness' });
  async function enter(size = {}) {
    const room = opened.room(size);
    await room.shows('ready');
    room.press('i');
    await room.shows('· terminal');
    return room;
  }
  return { ...opened, task, enter };
}

test("a program gets every key in the form that it asked for, and none of its modes reaches the person's terminal", async () => {
  const modes = '\x1b[>1u\x1b[>4;2m\x1b[?1h\x1b[?2004h\x1b[?1000h\x1b[?1006h\x1b]52;c;aGk=\x07\x1b]0;title\x07';
  const { enter } = await witness(modes);
  const room = await enter();
  await room.shows('size 96 26');
  for (const [keys, got] of [
    ['q', '"q"'],
    ['\x03', '"\\u0003"'],
    ['\x1b', '"\\u001b"'],
    ['\x1b[A', '"\\u001bOA"'],
    ['宽', '"宽"'],
    ['\x1b[200~y\rn\x1b[201~', '"\\u001b[200~y\\rn\\u001b[201~"'],
    ['\x1b[<0;13;7M', '"\\u001b[<0;11;5M"'],
  ]) {
    room.press(keys);
    await room.shows(`got ${got}`);
  }
  const { cursorX, cursorY } = room.terminal.buffer.active;
  expect([cursorX, room.text().split('\n')[cursorY - 1]]).toEqual([2, expect.stringContaining('<0;11;5M')]);

  room.press('\x1b[93;5u');
  await room.shows('q detach');
  room.press('q');
  await room.exited;
  expect(room.raw()).not.toMatch(/\x1b\[[<>=]|\x1b\[\?1h|\x1b\]/);
});

test('a screen has the size of the last room to type, and the others see what fits', async () => {
  const { enter, boss, task, env } = await witness('old\n'.repeat(60));
  const large = await enter({ columns: 120, rows: 40 });
  await large.shows('size 116 36');
  const small = await enter({ columns: 60, rows: 15 });
  await large.shows('size 56 11');
  large.press('宽'.repeat(40));
  await small.shows(/│ got "宽{25} {2}│/);
  small.resize(70, 18);
  await small.shows(/│ got "宽{30} {2}│/);
  large.resize(110, 30);
  expect(await small.shows('size 106 26')).not.toContain('size 66');

  large.press('\x1b[<64;10;10M');
  await large.shows('more below');
  large.press('z');
  await large.hides('more below');

  for (const caller of [{ kind: 'script' }, { kind: 'boss', id: 'first-chat', host: 'claude' }]) {
    const typed = socketClient(env, { caller }).request('type', { id: task.invocation_id, input: [{ keys: 'x' }] });
    await expect(typed).rejects.toMatchObject({ code: 'user_approval_required' });
  }

  await boss.call('cancel', { id: task.invocation_id });
  await large.shows('tool was killed');
  large.press('q');
  large.press(leave);
  await large.shows('cancelled');
});

test("a password typed at a seat's terminal reaches what asks, and is neither shown nor stored", async () => {
  const { boss, room: openRoom, seatmuxHome, script } = await office({ providers: { scripted: { tier: 'full' } } });
  const asks = `exec </dev/tty; stty -echo; printf 'Pass%s: ' word >/dev/tty; read secret; echo "took \${#secret}"`;
  const task = await boss.start(`[[run ${asks}]] [[result]]`);
  const room = openRoom();
  await room.shows('Password:');
  room.press('i');
  await room.shows("Typing to scripted's terminal");
  room.press('quixotic\r');
  expect((await boss.result(task)).output).toContain('took 8');
  await room.shows('keys go nowhere');
  room.press('quixotic\r');
  await room.shows('q detach');

  await script(['stop']);
  const files = readdirSync(seatmuxHome, { recursive: true, withFileTypes: true }).filter((each) => each.isFile());
  const kept = files.map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'latin1')).join();
  expect(kept).toContain('took 8');
  expect(kept + room.raw()).not.toContain('quixotic');
});

test("attach shows one seat, with its later tasks and its own prompts and nobody else's", async () => {
  const { boss, person } = await office();
  const { invocation_id, session_id } = await boss.run('[[say first-answer]]');
  await boss.prompt(await boss.start('[[run /bin/echo elsewhere]]'));
  const pane = person(['attach', invocation_id.slice(0, 8)], { columns: 70, rows: 20 });
  await pane.shows(/│ +first-answer/);

  const later = await boss.start('[[run /bin/echo here]] [[say second-answer]]', { session_id });
  await pane.shows('y allow');
  pane.press('y');
  await pane.shows(/│ +second-answer/);
  expect((await boss.result(later)).status).toBe('succeeded');
  expect(pane.raw()).not.toContain('elsewhere');
  await person(['attach', 'nothing']).shows('not_found');
});

test('the leave key, pastes and the mouse are found wherever the reads are cut', () => {
  vi.useFakeTimers();
  const before = `a\x1b[B\x1b[200~${leave}\x1b[93;5u\x1b[201~\x1b[<64;3;4M`;
  for (const key of [leave, '\x1b[93;5u', '\x1b[93::93;69:1u', '\x1b[27;5;93~']) {
    const sent = before + key;
    for (let cut = 0; cut <= sent.length; cut++) {
      const heard = [];
      const reader = new RawInput(
        (input) => heard.push(...input),
        () => heard.push('left'),
      );
      reader.read(sent.slice(0, cut));
      reader.read(sent.slice(cut));
      vi.runAllTimers();
      expect([heard.map(({ keys }) => keys).join(''), ...heard.filter(({ keys }) => !keys)]).toEqual([
        'a\x1b[B',
        { paste: `${leave}\x1b[93;5u` },
        { mouse: { button: 64, column: 2, row: 3, isRelease: false } },
        'left',
      ]);
    }
  }
  vi.useRealTimers();
});
