import { describe, expect, test } from 'vitest';
import { command } from '../support/command.ts';
import { office } from '../support/office.ts';
import { openTerminal } from '../support/terminal.ts';
import { openTmux } from '../support/tmux.ts';

const withoutAges = (screen) => screen.replace(/[ ─]+(● )?(\d+[sm]|now)\b/g, '');
const clearsOrScrolls = /\x1b\[[0-3]?J|\x1bc|\x1b\[\d*[ST]|\n/;

function modesOf({ terminal, raw }) {
  return {
    screen: terminal.buffer.active.type,
    paste: terminal.modes.bracketedPasteMode,
    wraps: terminal.modes.wraparoundMode,
    cursor: raw().lastIndexOf('\x1b[?25h') > raw().lastIndexOf('\x1b[?25l'),
  };
}
const restored = { screen: 'normal', paste: false, wraps: true, cursor: true };

describe('prompts', () => {
  test('a second prompt never replaces the one on screen, and a second y does not reach it', async () => {
    const { boss, room: openRoom, decisions } = await office();
    const room = openRoom();
    const first = await boss.start('[[run /bin/echo first]]');
    await room.shows(/\$ \/bin\/echo first[^]*y allow/);
    const second = await boss.start('[[run /bin/echo second]]');
    await room.shows(/1 more waiting.*\n.*\$ \/bin\/echo first/);

    room.press('yy');
    await room.shows(/\$ \/bin\/echo second[^]*y allow/);
    expect(await decisions(first)).toMatchObject([{ decision: 'allow', by: 'user' }]);
    expect(await decisions(second)).toEqual([]);
    room.press('n');
    await room.shows('denied by you');
    await expect.poll(() => decisions(second)).toMatchObject([{ decision: 'deny', by: 'user' }]);
  });

  test("a cancelled task's prompt leaves with a word, and its successor settles too", async () => {
    const { boss, room: openRoom } = await office();
    const room = openRoom();
    const first = await boss.start('[[run /bin/echo first]]');
    await room.shows('$ /bin/echo first');
    await boss.start('[[run /bin/echo second]]');
    await room.shows(/1 more waiting[^]*y allow/);

    const before = room.raw().length;
    await boss.call('cancel', { id: first.invocation_id });
    await room.shows(/\$ \/bin\/echo second[^]*y allow[^]*scripted: denied by the boss/);
    expect(room.raw().slice(before)).toMatch(/one moment[^]*allow/);
  });

  test('a prompt that arrives while the person types takes none of the letters', async () => {
    const { boss, room: openRoom, decisions } = await office();
    const room = openRoom();
    const first = await boss.start('[[run /bin/echo first]] [[result]]');
    await room.shows('r deny with a reason');
    room.press('r');
    await room.shows('Reason:');
    room.press('wh');
    const second = await boss.start('[[run /bin/echo second]]');
    await room.shows('1 more waiting');

    let typed = 'wh';
    for (const letter of 'y not say yes') {
      room.press(letter);
      await room.shows(`Reason: ${(typed += letter)}`);
    }
    room.press('\r');
    await room.shows(/\$ \/bin\/echo second[^]*y allow/);
    expect((await boss.result(first)).output).toContain('Denied');
    expect(await decisions(first)).toMatchObject([{ decision: 'deny', reason: 'why not say yes' }]);
    expect(await decisions(second)).toEqual([]);
  });

  test('pasted lines answer nothing, and go into a text box whole, at the cursor', async () => {
    const { boss, room: openRoom, decisions } = await office();
    const room = openRoom();
    const task = await boss.start('[[run /bin/echo first]]');
    await room.shows('y allow');
    room.paste('y');
    room.paste('q\ny\nn');
    // Keys that share a read with a paste are dropped with it, so a frame has to come between.
    room.resize(101, 30);
    await room.shows(/^╭.{99}╮\n.*\$ \/bin\/echo first[^]*y allow/m);

    room.press('r');
    await room.shows('Reason:');
    room.press('<>\x1b[D');
    room.paste('one\ny\nthree');
    await room.shows(/Reason: <one.*\n│ +y .*\n│ +three>/);
    expect(await decisions(task)).toEqual([]);
    room.press('\r');
    await room.shows('denied by you');
    await expect.poll(() => decisions(task)).toMatchObject([{ decision: 'deny', reason: '<one\ny\nthree>' }]);
  });
});

describe('the screen', () => {
  test('streams longer than the window never overflow it, scroll it or clear it, also with CI set', async () => {
    const { boss, room: openRoom, env } = await office();
    const room = openRoom({ columns: 80, rows: 24, env: { ...env, CI: 'true' } });
    await room.shows('No seats yet');
    await Promise.all([1, 2, 3].map(() => boss.start('[[stream 150 5]] [[sleep 600000]]')));
    const screen = await room.shows(/(line 150[^]*){3}/);

    expect(screen).toMatch(/^ 1 Seats.*\n([╭│╰].{78}[╮│╯]\n){22}.*q detach$/);
    expect(room.raw()).not.toMatch(clearsOrScrolls);
    const rowsWritten = [...room.raw().matchAll(/\x1b\[(\d+);\d+H/g)].map(([, row]) => Number(row));
    expect(Math.max(...rowsWritten)).toBe(24);
  });

  test.each([
    ['a terminal', openTerminal],
    ['tmux', openTmux],
  ])('in %s, from 120 columns to 60 and back, it equals a fresh draw each time', async (_, open) => {
    const { boss, env, project } = await office();
    const roomOf = (columns) => open(command, { env, cwd: project, columns, rows: 24 });
    const room = roomOf(120);
    await room.shows('No seats yet');
    await boss.start(`[[type ${'刷新 the token, '.repeat(30)}at last]] [[sleep 600000]]`);
    await room.shows('the token');

    for (const columns of [60, 120]) {
      room.resize(columns, 24);
      const fresh = withoutAges(await roomOf(columns).shows(/token,[ │\n]+at[ │\n]+last +│\n(│.*[│┤]\n)*╰/));
      await room.until((screen) => withoutAges(screen) === fresh, `equal this:\n${fresh}\nbut was`);
    }
  });
});

describe('the terminal is given back', () => {
  test('on q, which ends no task', async () => {
    const { boss, room: openRoom } = await office();
    const task = await boss.start('[[say working]] [[sleep 600000]]');
    const room = openRoom();
    await room.shows('1 working');
    room.press('q');
    expect((await room.exited).exitCode).toBe(0);
    expect(modesOf(room)).toEqual(restored);
    expect((await boss.look(task)).status).toBe('running');
  });

  test('in tmux after resizes, with nothing of the room left', async () => {
    const { env, project } = await office();
    const shell = ['sh', '-c', '"$@"; echo back in the shell; read -r _', 'sh', ...command];
    const room = openTmux(shell, { env, cwd: project, columns: 80, rows: 24 });
    await room.shows('No seats yet');
    room.resize(130, 32);
    room.press('?');
    await room.shows(/^╰.{128}╯$/m);
    room.press('q');
    expect((await room.shows('back in the shell')).trim()).toBe('back in the shell');
  });

  test.each(['SIGTERM', 'SIGHUP'])('on %s', async (signal) => {
    const room = (await office()).room();
    await room.shows('No seats yet');
    process.kill(room.pid, signal);
    await room.exited;
    expect(modesOf(room)).toEqual(restored);
  });

  test('on a crash, with the error in sight', async () => {
    const { env, project } = await office();
    const fault = 'data:text/javascript,process.on("SIGUSR2",()=>{throw new Error("planted "+"fault")})';
    const room = openTerminal([command[0], '--import', fault, command[1]], { env, cwd: project });
    await room.shows('No seats yet');
    process.kill(room.pid, 'SIGUSR2');
    expect((await room.exited).exitCode).not.toBe(0);
    expect(modesOf(room)).toEqual(restored);
    expect(room.text()).toContain('planted fault');
  });

  test('on Ctrl-Z, and taken again at its new size on continue', async () => {
    const { env, project } = await office();
    const shell = openTerminal(['bash', '--norc', '--noediting', '-i'], { env, cwd: project });
    shell.press(`${command.map((word) => `'${word}'`).join(' ')}\r`);
    await shell.shows('No seats yet');
    shell.press('\x1a');
    await shell.shows('Stopped');
    expect(modesOf(shell)).toEqual(restored);

    shell.resize(70, 20);
    shell.press('fg\r');
    await shell.shows(/\n {7}No seats yet\n[^]*q detach$/);
    shell.press('?');
    await shell.shows(/Marks[^]*\n╰.{68}╯\n/);
  });
});
