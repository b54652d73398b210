import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { office } from '../support/office.ts';
import { leave } from './programs.ts';

const smallest = { columns: 60, rows: 15 };
const absent = { command: ['no-such-cli'] };
/** A fake host that prints its name, its folder, and whether its arguments mention seatmux. */
const host = (name) => ({
  command: ['/bin/bash', '-c', 'echo "$0 in $(pwd -P)"; [[ $* = *seatmux.js* ]] && echo connected; exec cat', name],
});

describe('the first screen', () => {
  test('fits the smallest room, with the CLIs that were found and four ways to begin', async () => {
    const { room: openRoom } = await office({ providers: { grok: absent, codex: { enabled: false } } });
    const room = openRoom(smallest);
    const screen = await room.shows('Agent CLIs found: claude, codex (turned off)');
    expect(screen).toMatch(
      /▸ B +Chat with a boss here +seatmux boss claude\n +c +Start a task.*\n +t +Take the tour +seatmux demo\n +S +Run setup +seatmux setup\n[^]*scripted/,
    );
    expect(screen).not.toContain('grok');
    room.press('\x1b[B');
    await room.shows(/▸ c[^]*with no boss/);
    room.press('\r');
    await room.shows('New task');
  });

  test('says what to install when there is no CLI, and so does B', async () => {
    const { room: openRoom, env, root, configure } = await office();
    configure({ providers: { scripted: absent } });
    const room = openRoom({ ...smallest, env: { ...env, PATH: join(root, 'nothing') } });
    await room.shows(
      /Run setup[^]*No agent CLI is on your PATH.*\n +npm install -g @anthropic-ai\/claude-code\n +npm install -g @openai\/codex\n/,
    );
    room.press('B');
    await room.shows(/No CLI that can be a boss[^]*Install Codex/);
  });

  test('a click starts the only host as a boss, and beside its pane the room says only to ask it', async () => {
    const { room: openRoom, project } = await office({ providers: { claude: absent, codex: host('codex') } });
    const room = openRoom({ columns: 160, rows: 45 });
    const lines = (await room.shows('seatmux boss codex')).split('\n');
    const row = lines.findIndex((line) => line.includes('Chat with a boss'));
    room.press(`\x1b[<0;${lines[row].indexOf('Chat') + 1};${row + 1}M`);
    const screen = await room.shows('connected');
    expect(screen).toContain(`codex in ${realpathSync(project)}`);
    expect(screen).toContain('Ask the boss to hand out work.');
    expect(screen).not.toContain('Take the tour');
    room.press(leave);
    await room.shows('q detach');
    room.press('q');
    await room.shows('Detached: 1 boss runs in its pane. Come back with `seatmux boss codex`.');
  });

  test('with seats and no boss, B asks which host is to be the boss', async () => {
    const { room: openRoom, boss } = await office({ providers: { claude: host('claude'), codex: host('codex') } });
    const room = openRoom();
    await room.shows('No seats yet');
    await boss.start('[[say at work]] [[sleep 600000]]');
    await room.hides('No seats yet');
    room.press('B');
    await room.shows(/Which CLI is to be the boss\?.*\n.*claude.*codex/);
    room.press('\x1b[C');
    room.press('\r');
    await room.shows(/codex in [^]*connected/);
  });

  test('the tour has the terminal until it is left, and then this room is back', async () => {
    const room = (await office()).room();
    await room.shows('Agent CLIs found');
    room.press('t');
    await room.hides('No seats yet');
    await room.shows('q detach');
    room.press('q');
    await room.shows('Agent CLIs found');
    room.press('q');
    await room.exited;
    expect(room.text()).toContain('The demo has been removed');
    expect(room.text()).not.toContain('Come back');
  });

  test('setup asks on the terminal, and its output stays until enter', async () => {
    const others = Object.fromEntries(['codex', 'grok', 'codebuddy', 'opencode', 'pi'].map((id) => [id, absent]));
    const { room: openRoom, home } = await office({ tier: 'sandbox', providers: others });
    const room = openRoom({ rows: 60 });
    await room.shows('Agent CLIs found');
    room.press('S');
    await room.shows('Make these changes?');
    room.press('y\r');
    await room.shows(/Set up claude[^]*Press enter to go back/);
    expect(existsSync(join(home, '.claude.json')) && readFileSync(join(home, '.claude.json'), 'utf8')).toContain(
      'seatmux.js',
    );
    room.press('\r');
    await room.shows('No seats yet');

    // An interrupt ends setup, and not the room.
    room.press('S');
    await room.hides('No seats yet');
    await room.shows(/Press enter to go back[^]*Press enter to go back/);
    room.press('\x03');
    await room.shows('No seats yet');
    room.press('?');
    await room.hides('No seats yet');
  });
});

describe('detaching', () => {
  async function detached(room, shown) {
    await room.shows(shown);
    room.press('q');
    expect((await room.exited).exitCode).toBe(0);
    return room.text().trim();
  }

  test('says what runs, what waits and how to come back, in the language of the room', async () => {
    const { room, person, boss, configure } = await office({ max_running: 2 });
    await boss.start('[[sleep 600000]]');
    await boss.start('[[run rm -rf build]]');
    await boss.start('[[say later]]', { queue: true });
    const wide = { columns: 140 };
    expect(await detached(room(wide), 'y allow')).toBe(
      'Detached: 1 task is running, 1 task is queued.\nWaiting for you: 1 thing to deal with. Come back with `seatmux`.',
    );
    expect(await detached(person(['popup'], wide), 'y allow')).toBe('');
    configure({ language: 'zh', max_running: 2 });
    expect(await detached(room(wide), 'y 允许')).toMatch(
      /^已离开：1 个任务正在运行.*\n等你处理：1 件事待处理。.*`seatmux`/,
    );
  });

  test('says nothing when nothing runs or waits, and starts no supervisor that was stopped', async () => {
    const { room: openRoom, boss, script, supervisorPid } = await office();
    expect(await detached(openRoom(), 'No seats yet')).toBe('');
    await script(['run', 'scripted', '--detach', '[[say at work]] [[sleep 600000]]']);
    await boss.close();
    const room = openRoom();
    await room.shows('at work');
    await script(['stop', '--force']);
    expect(await detached(room, 'The supervisor was stopped')).not.toContain('running');
    expect(await supervisorPid()).toBeUndefined();
  });

  test('does not wait for a frozen supervisor, and does not pass its last word for the present', async () => {
    const { room: openRoom, boss, supervisorPid } = await office();
    await boss.start('[[say at work]] [[sleep 600000]]');
    const room = openRoom({ columns: 140 });
    await room.shows('at work');
    const pid = await supervisorPid();
    process.kill(pid, 'SIGSTOP');
    try {
      expect(await detached(room, 'is frozen')).toContain('does not answer. When it last did: 1 task is running.');
    } finally {
      process.kill(pid, 'SIGCONT');
    }
  });
});
