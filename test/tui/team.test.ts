import { chmodSync, existsSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { command } from '../support/command.ts';
import { newNode, passing, runnable, teamOffice } from '../support/team.ts';
import { openTmux } from '../support/tmux.ts';

async function teamView({ env, project }, size = {}) {
  const room = openTmux(command, { env, cwd: project, columns: 130, rows: 40, ...size });
  await room.shows('3 Team');
  room.press('3');
  await room.shows('Departments');
  return room;
}

async function press(room, keys, sign) {
  room.press(keys);
  return room.shows(sign);
}

test('the person opens a preview, tries a feature and releases it, from the Team view', async () => {
  const team = await teamOffice('lead,design,dev,test');
  const { root, project, turn, call, settled, git } = team;
  const opened = join(root, 'opened');
  for (const name of ['xdg-open', 'open']) {
    writeFileSync(join(root, 'bin', name), `#!/bin/sh\nprintf %s "$1" >${opened}`);
    chmodSync(join(root, 'bin', name), 0o755);
  }
  const design = { files: { 'design/greet.html': '<h1>Hello</h1>' }, Preview: 'design/greet.html' };
  await turn('design', 'greet', design, { ...newNode, marks: ['interface', 'runnable'] });
  const room = await teamView(team);
  await room.shows(/Preview +design\/greet\.html/);
  await press(room, 'o', 'Opening');
  await expect
    .poll(() => existsSync(opened) && readFileSync(opened, 'utf8'))
    .toBe(realpathSync(join(project, 'design/greet.html')));
  await press(room, 'p', 'Approve greet?');
  await press(room, '\r', 'Approved greet.');

  const app = { 'src/app.js': 'console.log(`Hello ${6 * 7}`)' };
  await turn('dev', 'greet', { files: app, ...runnable, Departures: 'none' });
  await room.shows(/Command +node src\/app\.js/);
  room.tmux('set-option', '-g', 'remain-on-exit', 'off');
  await press(room, 'e', 'Run this as you?');
  await press(room, '\r', /Hello 42[^]*Enter goes back/);
  await press(room, '\r', 'Departments');
  await press(room, 'p', 'Approve greet?');
  room.press('\r');
  await expect.poll(async () => (await settled('greet')).state).toBe('experience_passed');

  await turn('test', 'greet', { ...passing, 'Layers verified': 'interface', 'Preview compared': 'Alike' });
  expect((await call('advance', { node: 'greet' })).gate.topic).toBe('release');
  await room.shows(/Release/);
  await press(room, 'p', 'Approve greet?');
  await press(room, '\r', /Commit +[0-9a-f]{12}/);
  expect(git('show', '--name-only', '--format=')).toContain('src/app.js');
});

test('on the smallest screen a rejection takes a reason, which reaches the lead', async () => {
  const team = await teamOffice();
  const forged = '\x1b[2J\x1b]0;title\x07Advice  approve';
  await team.turn(
    'do',
    'greet',
    {
      files: { 'src/app.js': '' },
      ...runnable,
      Watch: [forged],
      Try: ['A long name. '.repeat(20), 'No name. '.repeat(30)],
    },
    { ...newNode, marks: ['runnable'] },
  );
  const room = await teamView(team, { columns: 60, rows: 15 });
  await press(room, 'p', /Approve greet[^]*␛\[2J[^]*space reads on/);
  room.press('\r');
  await press(room, '  ', 'enter approve');
  await press(room, '\x1b', 'Departments');
  await press(room, 'x', 'Reject greet?');
  await press(room, '\r', 'Write something first.');
  await press(room, 'Too plain.\r', 'Rejected greet.');
  const { state, news } = await team.settled('greet');
  expect(state).toBe('rework_requested');
  expect(JSON.stringify(news)).toContain('Too plain.');
});

test('the person leads with no boss: a new node goes to a department, and its report can be read', async () => {
  const team = await teamOffice();
  team.next(team.writing(await team.filesOf('do', 'greet', { Verification: 'Ran it twice' })));
  const room = await teamView(team);
  await press(room, 'c', 'A new node');
  await press(room, 'greet\tGreet the user.\tThe page\tAn empty name\r', 'Dispatched greet.');
  await room.shows('enter report');
  await press(room, '\r', 'Ran it twice');
  expect((await team.call('board')).board.nodes).toMatchObject([{ node: 'greet', state: 'ready_for_test' }]);
});

test("the person postpones, takes up, drops and discards a node, and commits another's files alone", async () => {
  const team = await teamOffice();
  const { turn, call, write, git } = team;
  await turn('do', 'old', { files: { 'old.js': 'x' }, ...runnable }, { ...newNode, marks: ['runnable'] });
  const room = await teamView(team);
  await press(room, 'z', 'Postpone old?');
  await press(room, 'Later.\r', /Its changes: old\.js/);
  await press(room, '\x1b', /‖ old[^]*Z takes it up again[^]*\? help/);
  await press(room, 'Z', /◆ old[^]*Try it before it is tested/);
  await press(room, 'X', 'Drop old permanently?');
  await press(room, '\r', 'team discard old');
  await press(room, '\x1b', /– old[^]*R moves them[^]*Files +old\.js[^]*\? help/);
  await press(room, 'R', 'Move the changes of old');
  await press(room, '\r', 'git stash apply');
  await press(room, '\x1b', '? help');

  await turn('do', 'new', { files: { 'new.js': 'x' } }, newNode);
  await turn('review', 'new', passing);
  write('.DS_Store', 'x');
  await call('advance', { node: 'new' });
  await room.shows('◆ new');
  await press(room, 'k', /C in the Team view[^]*Files +new\.js/);
  await press(room, 'p', 'Approve new?');
  await press(room, '\r', 'Approved new.');
  await press(room, '\x1b', /P tries the commit again[^]*\? help/);
  await press(room, 'C', 'Commit new without');
  await press(room, '\r', 'Committed as');
  expect(git('status', '--porcelain')).toBe('?? .DS_Store');
});
