import { execa } from 'execa';
import { expect, test } from 'vitest';
import { command } from '../support/command.ts';
import { office } from '../support/office.ts';
import { openTmux } from '../support/tmux.ts';
import { only } from './providers.ts';

test('the room continues a thread from outside, forks it, and forks a seat of its own', async () => {
  const broken = { protocol: 'acp', command: ['/bin/sh', '-c', 'exit 3'] };
  const { env, project, json } = await office({ providers: { ...only('claude'), broken } });
  const byHand = await execa('claude', ['-p', '--output-format=json', 'Plan the coupons'], {
    env,
    extendEnv: false,
    cwd: project,
    input: '',
  });
  const { session_id } = JSON.parse(byHand.stdout);
  const room = openTmux(command, { env, cwd: project, columns: 120 });
  async function brief(key, title, word) {
    room.press(key);
    await room.shows(title);
    room.press(`[[say ${word}]]`);
    await room.shows(`${word}]]`);
    room.press('\r');
    await room.shows(new RegExp(`│ +${word} `));
    await room.hides('WORKING');
    return (await json('ls'))[0];
  }

  await room.shows('Start a task');
  room.press(':');
  await room.shows('Actions and seats');
  room.press('outside');
  await room.shows('List the threads that began outside');
  room.press('\r');
  await room.shows(/claude +Plan the coupons[^]*broken could not list its threads/);
  const continued = await brief('\r', 'Continue claude · Plan the coupons', 'continued');
  expect(continued.session_id).toBe(session_id);

  room.press('I');
  await room.shows(/Plan the coupons +has a seat/);
  const fork = await brief('b', 'Fork claude · Plan the coupons', 'forked');
  const second = await brief('b', 'Fork claude · [[say forked]]', 'again');
  for (const key of ['seat_id', 'session_id'])
    expect(new Set([continued, fork, second].map((task) => task[key] ?? continued[key])).size).toBe(3);
});

test('a fork from the room does not write in the worktree of its parent', async () => {
  const { env, project, json } = await office({ providers: only('claude') });
  await json('run', 'claude', '[[say planned]]', '--worktree');
  const room = openTmux(command, { env, cwd: project, columns: 120 });
  await room.shows(/│ +planned /);
  room.press('b');
  await room.shows('Fork claude');
  room.press('[[say forked]]');
  await room.shows('forked]]');
  room.press('\r');
  await room.shows(/│ +forked /);
  await room.hides('WORKING');
  expect(await json('worktrees')).toHaveLength(2);
});
