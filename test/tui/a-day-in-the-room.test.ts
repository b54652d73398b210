import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { builtInIds } from '../../src/protocol/provider-ids.ts';
import { office } from '../support/office.ts';

const onlyScripted = { providers: Object.fromEntries(builtInIds.map((name) => [name, { enabled: false }])) };
const wide = { columns: 140, rows: 40 };

/** Types into the form that `key` opens. */
async function write(room, key, title, text) {
  room.press(key);
  await room.shows(title);
  room.paste(text);
  await room.shows(text.slice(-12));
}

async function sendAfterThisTurn(room, text) {
  await write(room, 'm', 'Message to', text);
  room.press('\t\x1b[C');
  await room.shows('◉ after this turn');
  room.press('\r');
  await room.shows(`message waits: ${text.slice(0, 10)}`);
}

test('the person starts, renames, archives, follows up and forwards, and a second room sees it', async () => {
  const { room: openRoom, json, project } = await office(onlyScripted);
  execFileSync('git', ['init', '-q', project]);
  execFileSync('git', ['-C', project, 'symbolic-ref', 'HEAD', 'refs/heads/topic']);
  const [room, other] = [openRoom(wide), openRoom(wide)];
  await room.shows('No seats yet');
  await write(room, 'c', '◉ scripted', '[[say forty-two]]');
  room.press('\t\t\t\t\t\x1b[C');
  await room.shows('◉ read-only');
  room.press('\r');
  await room.shows(/· scripted ─+ ✓ unchecked[^]*read-only · topic/);

  await write(room, 'e', 'Rename the seat', '\u7b54\u6848');
  room.press('\x01\x0b');
  room.press('Oracle');
  await room.shows(/│ Oracle +│/);
  room.press('\r');
  await Promise.all([room.hides('Rename the seat'), other.shows(/✓ Oracle/)]);
  room.press('z');
  await Promise.all([room.shows('All are archived'), other.shows('Z 1 archived')]);
  room.press('Z');
  await room.shows(/Oracle +unchecked +archived/);
  await write(room, 'm', 'as a follow-up, read-only', '[[say forty-three]]');
  room.press('\r');
  await other.shows(/2 turns ─+ ✓ unchecked[^]*│ +forty-three[^]*read-only · topic/);
  expect(other.text()).toMatch(/✓ Oracle/);

  await room.shows(/2 turns ─+ ✓ unchecked[^]*│ +forty-three/);
  await write(room, 'f', '◉ scripted', '[[history]] judge');
  room.press('\r');
  await room.shows(/▸✓ \[\[history/);
  const [forwarded] = await json('ls');
  expect((await json('show', forwarded.invocation_id)).output).toContain('forty-three');

  room.press('u');
  await room.shows(/scripted +3 +300 +30 +<\$0.01[^]*yours +3[^]*scripted · Oracle +2 +200/);
});

test('a message for after the turn outlives the room, and one that cannot go out stays on its seat', async () => {
  const { boss, room: openRoom, json, script } = await office();
  const first = await boss.start('[[run true]]', { access: 'write' });
  const asked = await boss.prompt(first);
  let room = openRoom(wide);
  await room.shows('$ true');
  await sendAfterThisTurn(room, 'then [[say later]] [[sleep 600000]]');
  room.press('q');
  await room.exited;
  await boss.call('answer_prompt', { ...asked.ids, decision: 'allow' });
  expect(await boss.result(first)).toMatchObject({ status: 'succeeded' });

  room = openRoom(wide);
  await room.shows(/▸● \[\[run true[^]*│ › then[^]*│ +later/);
  expect(room.text()).not.toContain('message waits');
  await sendAfterThisTurn(room, '[[say last word]]');
  room.press('x');
  await room.shows(/The message that waits is kept[^]*enter cancel/);
  room.press('\r');
  await room.shows(/cancelled[^]*message not sent: \[\[say last word/);
  const { updates } = await boss.call('wait', { wait_seconds: 0 });
  expect(updates).toMatchObject([{ status: 'cancelled', sent_by: 'user' }]);

  // Updating a task after it has ended does not deliver its result to the boss again.
  room.press('e');
  await room.shows('Rename the seat');
  room.press('\r');
  await room.hides('Rename the seat');
  expect((await boss.call('wait', { wait_seconds: 0 })).updates).toEqual([]);

  room.press('C');
  await room.shows(/▸● [^]*Your last turn was cut short/);
  room.press('q');
  await room.exited;
  await script(['stop', '--force']);
  room = openRoom(wide);
  await room.shows(/interrupted[^]*message not sent/);
  room.press('m');
  await room.shows(/Message +\[\[say last word/);
  room.press('\r');
  await room.shows(/4 turns ─+ ✓ unchecked[^]*│ +last word/);
  await room.hides('not sent');
  expect(await json('ls')).toHaveLength(4);
});

test('the person steers a seat at work, and forwards an answer to a seat that is there', async () => {
  const { boss, room: openRoom, json, project } = await office({ providers: { codex: { tier: 'full' } } });
  const judge = await boss.run('[[say ready]]', { title: 'Judge' });
  const brief = '[[stream 20 100]] [[run until test -e steered; do sleep 0.1; done]] [[say unsteered]]';
  const task = await boss.start(brief, { provider: 'codex' });
  const room = openRoom(wide);
  await room.shows('line 1');
  await write(room, 'm', '◉ now, to steer it', '[[say steered-answer]]');
  room.press('\r');
  await room.shows('A message from you:');
  writeFileSync(join(project, 'steered'), '');
  expect((await boss.result(task)).output).toContain('steered-answer');

  await room.shows(/▸ .* · codex ─+ ✓ unchecked/);
  await write(room, 'f', 'Forward the answer of codex', '[[history]] judge');
  room.press('\t\x1b[C');
  await room.shows('◉ scripted · Judge');
  room.press('\r');
  await room.shows(/▸ Judge · scripted · 2 turns ─+ ✓ unchecked/);
  const [forwarded] = await json('ls');
  expect(forwarded.session_id).toBe(judge.session_id);
  expect((await json('show', forwarded.invocation_id)).output).toContain('steered-answer');
});

test.each(['claude', 'codex'])('a follow-up to %s keeps its thread and its read access', async (provider) => {
  const { boss, room: openRoom, json } = await office();
  const { session_id } = await boss.run('[[say first]]', { provider, access: 'read' });
  const room = openRoom(wide);
  await room.shows('m message');
  await write(room, 'm', 'as a follow-up, read-only', '[[say second]]');
  room.press('\r');
  await room.shows(/2 turns ─+ ✓ unchecked[^]*│ +second/);
  expect((await json('ls'))[0]).toMatchObject({ session_id, access: 'read', status: 'succeeded' });
});

test('a task that never opened a thread is continued on the same seat, from its brief', async () => {
  const { configure, room: openRoom, boss, json } = await office({ providers: { scripted: { command: ['false'] } } });
  expect(await boss.run('[[say mended]]')).toMatchObject({ status: 'failed' });
  configure({});
  const room = openRoom(wide);
  await room.shows('C continue');
  room.press('C');
  await room.shows(/unchecked[^]*│ +mended/);
  expect(new Set((await json('ls')).map(({ seat_id }) => seat_id)).size).toBe(1);
});

test('typing, pasting and the editor fill the box and answer no prompt, and the draft outlasts a change of view', async () => {
  const { boss, room: openRoom, decisions, env, home, json } = await office();
  const editor = join(home, 'editor');
  writeFileSync(editor, '#!/bin/sh\nprintf " edited" >> "$1"\n', { mode: 0o755 });
  const idle = await boss.run('[[say ready]]');
  const room = openRoom({ ...wide, env: { ...env, VISUAL: editor } });
  await room.shows('m message');
  await write(room, 'm', 'Message to', 'wh');
  const asking = await boss.start('[[run /bin/echo asked]]');
  await room.shows(/NEEDS YOU[^]*\? .*echo asked/);
  for (const letter of 'y not say yes') room.press(letter);
  await room.shows('why not say yes');

  room.press('\x1bb');
  room.paste('one\ny\n\u4e09 ');
  await room.shows(/why not say one .*\n.* y .*\n.*\u4e09 yes/);
  room.press('\x05\u4f60\u597d\u5417\x7f\x07');
  await room.shows('yes\u4f60\u597d edited');
  room.press('\x1b');
  await room.hides('Message to');
  room.press('\t');
  await room.shows('y allow');
  room.paste('x\ny\nq');
  expect(await json('ls')).toHaveLength(2);
  room.press('5');
  await room.hides('m message');
  room.press('1');
  await room.shows('m message');
  room.press('G');
  await room.shows('▸✓');
  room.press('m');
  await room.shows('edited');
  room.press('\r');
  await room.shows('Sent as a follow-up');

  const [sent] = await json('ls');
  expect(sent.session_id).toBe(idle.session_id);
  expect((await json('show', sent.invocation_id)).prompt).toBe('why not say one\ny\n\u4e09 yes\u4f60\u597d edited');
  room.press('\t');
  await room.shows(/\$ \/bin\/echo asked[^]*y allow/);
  await write(room, 'm', 'Message to', 'to the one that asks: ');
  for (const letter of 'yna') room.press(letter);
  await room.shows('that asks: yna');
  expect(await decisions(asking)).toEqual([]);
});
