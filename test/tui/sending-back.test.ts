import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { shellOf } from '../git/shell.ts';
import { office } from '../support/office.ts';
import { socketClient } from '../support/socket-client.ts';

/** A seat that plays `first` for its brief, and `fix` when its work is sent back with `told` in it. */
async function worked(first, { told, fix, check } = {}) {
  const opened = await office();
  const cues = join(opened.root, 'cues.json');
  writeFileSync(cues, JSON.stringify([{ when: 'Build it', play: first }, ...(fix ? [{ when: told, play: fix }] : [])]));
  opened.configure({ providers: { scripted: { tier: 'full', env: { SCRIPTED_SEAT_CUES: cues } } } });
  const task = await opened.boss.run('Build it', { worktree: true, check });
  const room = opened.room({ columns: 160, rows: 40 });
  const press = (keys, wanted) => {
    room.press(keys);
    return room.shows(wanted);
  };
  return { ...opened, task, room, press, sh: shellOf(opened) };
}

test('a failed check goes back to its seat on one key, runs again, and the work lands on two more', async () => {
  const check = 'cat fixed.txt';
  const { room, press, sh } = await worked('[[write a.txt x]]', {
    check,
    told: 'fixed.txt: No such file',
    fix: '[[write fixed.txt y]]',
  });
  await room.shows(/Build it +check failed +\+1[^]*F send it the failure/);
  await press('F', /READY TO LAND[^]*Build it +check passed +\+2[^]*L land/);
  expect(room.text()).toContain('› Fix what failed the check.');
  expect(await sh('ls')).not.toContain('a.txt');
  await press('L', 'enter land');
  await press('\r', /DONE[^]*Build it +landed/);
  expect(await sh('cat a.txt fixed.txt')).toMatch(/x\s*y/);
});

test("the person's own commit turns ready work into a conflict, which goes back with its files", async () => {
  const fix = '[[run echo both >README.md && git add README.md]]';
  const { room, press, sh } = await worked('[[run echo seat >README.md]]', { told: 'README.md', fix });
  await room.shows(/READY TO LAND[^]*\+1 -1/);
  await sh('echo person >README.md; git commit -qam Mine');
  await room.shows(/NEEDS YOU[^]*Build it +conflict[^]*F send it the conflict/);
  await press('F', /2 turns[^]*READY TO LAND[^]*\+1 -1/);
  expect(await sh('cat README.md')).toBe('person');
  await press('L', 'enter land');
  await press('\r', /Build it +landed unchecked/);
  expect(await sh('cat README.md')).toBe('both');
});

test("a boss's check that ran only by a wider tier is asked for when its failure is sent back", async () => {
  const { room, press, configure } = await worked('[[write a.txt x]]', { check: '/bin/false' });
  await room.shows('F send it the failure');
  configure({});
  await press('F', /would be checked, outside any sandbox[^]*\$ \/bin\/false/);
});

test('after a crash one offer continues a chain, with the steps that had not begun', async () => {
  const {
    boss,
    room: openRoom,
    supervisorPid,
    json,
    project,
  } = await office({ providers: { scripted: { tier: 'full' } } });
  const first = await boss.start('[[say begun]] [[run until test -e go; do sleep 0.1; done]] [[say First answer]]', {
    title: 'One',
  });
  const second = await boss.start('[[history]]', { title: 'Two', after: [first.invocation_id] });
  await boss.start('[[say Last answer]]', { title: 'Three', after: [second.invocation_id] });
  const room = openRoom({ columns: 160, rows: 40 });
  await room.shows(/Three 3\/3[^]*begun|begun[^]*Three 3\/3/);
  process.kill(await supervisorPid(), 'SIGKILL');
  await room.shows(/A continue all[^]*Three 3\/3 +dependency failed/);
  room.press('A');
  await room.shows(/· One[^]*· Two[^]*· Three[^]*enter continue/);
  room.press('\r');
  await room.shows(/WORKING.*\n.*One 1\/3.*\n.*Two 2\/3 +after One.*\n.*Three 3\/3 +after Two/);
  writeFileSync(join(project, 'go'), '');
  await room.shows(/DONE.*\n.*Three 3\/3 +unchecked/);
  const two = (await json('ls')).find(({ title, status }) => title === 'Two' && status === 'succeeded');
  expect((await json('show', two.invocation_id)).output).toContain('First answer');
});

test('only the person lands past a failed check, and the landing says that it was not checked', async () => {
  const { room, press, sh, task, env } = await worked('[[write a.txt x]]', { check: 'false' });
  const request = { action: 'land', invocation_id: task.invocation_id, force: true, unchecked: true };
  await expect(socketClient(env).request('worktree', request)).rejects.toMatchObject({
    code: 'user_approval_required',
  });
  expect(await sh('ls')).not.toContain('a.txt');
  await room.shows('L land anyway');
  await press('L', 'enter land unchecked');
  await press('\r', /Build it +landed unchecked/);
  expect(await sh('ls')).toContain('a.txt');
});
