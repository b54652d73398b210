import { existsSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { EventEmitter } from 'node:events';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Alerts } from '../../src/daemon/alerts/alerts.ts';
import { holdRound, membersNamed } from '../support/meeting.ts';
import { office } from '../support/office.ts';
import { card, ended, toRun } from './cards.ts';
import { stagedRoom } from './staged-room.ts';

const minute = 60_000;
const alert = { event: 'prompt', title: 'codex asks to run', text: 'make' };

test('a prompt that a boss may answer disturbs the person only once it has waited ten seconds', () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const events = new EventEmitter();
  const told = [];
  const settings = { current: () => ({ approvals: 'either', language: 'en' }) };
  new Alerts(undefined, settings, undefined, events, new EventEmitter()).on('alert', (each) => told.push(each.text));
  const task = { record: { provider: 'codex' }, mask: (text) => text };
  const open = (id, source) => events.emit('prompt_opened', { id, source, task, ask: toRun(id), masked: {} });
  open('quick', 'seat');
  open('slow', 'seat');
  open('yours', 'check');
  vi.advanceTimersByTime(9999);
  events.emit('prompt_closed', { id: 'quick' });
  expect(told).toEqual(['yours']);
  vi.advanceTimersByTime(1);
  expect(told).toEqual(['yours', 'slow']);
});

test('notify_command hears of prompts, ends, blocks and rounds with no room open, masked, and a broken one stops nothing', async () => {
  const { boss, configure, root, project } = await office({ notify_command: ['no-such-notifier'] });
  expect((await boss.run('First.')).status).toBe('succeeded');
  const file = join(root, 'alerts');
  configure({ approvals: 'user', notify_command: ['sh', '-c', 'cat >>"$0"', file] });
  const heard = () =>
    existsSync(file)
      ? readFileSync(file, 'utf8')
          .split('\n')
          .slice(0, -1)
          .map((line) => JSON.parse(line))
      : [];

  const asking = await boss.start(`[[run deploy --token=ghp_${'a1'.repeat(18)}]]`, { title: 'Deploy' });
  const { prompt_id } = await boss.prompt(asking);
  await boss.call('cancel', { id: asking.invocation_id });
  await boss.run('x', { title: 'Build' });
  await holdRound(boss, {
    title: 'Plan',
    prompt: 'x',
    cwd: project,
    members: membersNamed('a', 'b'),
    seats: ['a', 'b'],
  });
  await boss.run('[[fail 402]]');
  await expect.poll(heard).toMatchObject([
    { event: 'prompt', title: 'scripted asks to run', text: expect.stringMatching(/^deploy/), prompt_id },
    { event: 'end', title: 'scripted · unchecked', text: 'Build' },
    { event: 'end', title: 'Round 1 has ended', text: 'Plan' },
    { event: 'block', status: 'blocked' },
  ]);
  expect(readFileSync(file, 'utf8')).not.toContain('a1a1');
});

test('the room rings once for alerts that come together, and notifies through tmux too', async () => {
  const room = await stagedRoom({ env: { TMUX: 'socket' } });
  const before = room.raw().length;
  await room.alert(alert);
  await room.alert({ ...alert, text: 'a\x07\x1b]52;c;x\x07b' });
  const wrapped = (text) => `\x1bPtmux;\x1b\x1b]9;seatmux: codex asks to run: ${text}\x07\x1b\\`;
  expect(room.raw().slice(before)).toBe(`${wrapped('make')}\x07${wrapped('ab')}`);
});

test('the bell and notifications can be turned off', async () => {
  const room = await stagedRoom({ settings: { bell: false, desktop_notifications: false } });
  const before = room.raw();
  await room.alert(alert);
  expect(room.raw()).toBe(before);
});

test('after time away the list says since when and at what cost, and W lists what ended as often as asked', async () => {
  const room = await stagedRoom({ tasks: [card('a'), card('b')], replies: { allowed_since: () => [] } });
  const used = (cost_usd) => ({ ended_at: Date.now(), usage: { input_tokens: 1, output_tokens: 1, cost_usd } });
  await room.pass(minute);
  await room.publish({ tasks: [ended('a', 'failed', used(3.1))] });
  expect(room.text()).not.toContain('Since');
  await room.pass(5 * minute);
  await room.publish({ tasks: [ended('b', 'succeeded', used())] });
  expect(room.text()).toMatch(/Since \d\d:\d\d \(6m, \$3\.10\+\)/);
  await room.pressEach('W', '\x1b', 'W');
  expect(room.text()).toMatch(/While you were away[^]*failed +codex · Task a[^]*unchecked +codex · Task b/);
});

test('a room that opens after time away lists what the boss allowed, and rings for the next end', async () => {
  const { boss, room, seatmuxHome } = await office();
  const anHourAgo = new Date(Date.now() - 60 * minute);
  writeFileSync(join(seatmuxHome, 'last-seen'), '');
  utimesSync(join(seatmuxHome, 'last-seen'), anHourAgo, anHourAgo);
  const task = await boss.start('[[run /bin/echo built]]', { title: 'Build' });
  await boss.call('answer_prompt', { ...(await boss.prompt(task)).ids, decision: 'allow' });
  await boss.result(task);

  const screen = await room();
  await screen.shows(/Since .*\(1h[^]*W the boss allowed 1/);
  screen.press('W');
  await screen.shows(/allowed by the boss +\/bin\/echo built[^]*unchecked +scripted · Build/);
  await boss.run('x', { title: 'Next' });
  await expect.poll(screen.raw).toContain('\x1b]9;seatmux: scripted · unchecked: Next\x07\x07');
});
