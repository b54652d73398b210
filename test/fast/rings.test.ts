import { EventEmitter } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { Attendance } from '../../src/client/attendance.ts';
import type { Client } from '../../src/client/client.ts';
import { Ringer } from '../../src/mcp/ringer.ts';
import { Refusal } from '../../src/protocol/refusal.ts';
import type { InboxState } from '../../src/protocol/room.ts';
import { locateHome } from '../../src/settings/home.ts';
import { minutes, office, seconds } from './support/office.ts';

/** An MCP server's attendance and ringer on a fake clock. The test plays the supervisor and the host. */
function mcpServer() {
  vi.useFakeTimers({ toFake: ['performance', 'setTimeout', 'clearTimeout'] });
  const home = locateHome({ SEATMUX_HOME: mkdtempSync(join(tmpdir(), 'seatmux-fast-')) });
  onTestFinished(() => {
    vi.useRealTimers();
    rmSync(home.folder, { recursive: true, force: true });
  });
  const world = { state: { notices: [], has_work: true } as InboxState, isUp: true, canStart: true, hostTakes: true };
  const [lines, starts]: [string[], number[]] = [[], []];
  const client = Object.assign(new EventEmitter(), {
    requestOnce: async () => (world.isUp ? world.state : Promise.reject(new Error('there is no connection'))),
    async connect(mayStart: boolean) {
      if (mayStart) starts.push(performance.now());
      world.isUp ||= mayStart && world.canStart;
      return world.isUp && client.emit('connected');
    },
  });
  const attendance = new Attendance(client as unknown as Client, home, () => ringer.notice());
  const ringer: Ringer = new Ringer(attendance, () => async (line) => lines.push(line) > 0 && world.hostTakes);
  function tell(ids: string[], has_work = true) {
    world.state = { notices: ids.map((id) => ({ key: id, id })), has_work };
    client.emit('inbox', world.state);
  }
  function die() {
    world.isUp = false;
    client.emit('disconnected');
  }
  client.emit('connected');
  tell([]);
  return { world, home, client, ringer, lines, starts, tell, die, pass: vi.advanceTimersByTimeAsync };
}

describe('rings', () => {
  test('are merged, come once for each notice, and stop after three that go unanswered', async () => {
    const { ringer, lines, tell, pass } = mcpServer();
    tell(['a']);
    await pass(500);
    tell(['a', 'b']);
    await pass(10 * minutes);
    expect(lines).toEqual(['seatmux ring 1: there is news of a, b. Please call wait.']);

    const ids = ['a', 'b'];
    for (const id of 'cdefghi') {
      ids.push(id);
      tell(ids);
      await pass(5 * seconds);
    }
    tell([...ids, 'j']);
    await pass(10 * minutes);
    expect(lines.slice(1)).toEqual([
      'seatmux ring 2: there is news of a, b, c. Please call wait.',
      'seatmux ring 3: there is news of a, b, c, d, e and 2 more. Please call wait.',
    ]);

    ringer.beginCall();
    ringer.endCall(false);
    await pass(1 * seconds);
    expect(lines).toHaveLength(4);
  });

  test('wait for the end of a call, and are not sent for what it received', async () => {
    const { world, ringer, lines, tell, pass } = mcpServer();
    ringer.beginCall();
    tell(['a', 'b']);
    await pass(5 * minutes);
    expect(lines).toEqual([]);
    // No notification has reported the delivery yet.
    world.state = { notices: [{ key: 'b', id: 'b' }], has_work: false };
    ringer.endCall(true);
    await pass(1 * seconds);
    expect(lines).toEqual([expect.stringContaining('news of b.')]);
  });

  test('are renewed by a wait that left something, and by no other call', async () => {
    const { ringer, lines, tell, pass } = mcpServer();
    tell(['a', 'b']);
    await pass(1 * seconds);
    for (const hasDelivered of [false, true]) {
      ringer.beginCall();
      ringer.endCall(hasDelivered);
      await pass(1 * minutes);
      expect(lines).toHaveLength(hasDelivered ? 2 : 1);
    }
  });

  test('that fail are tried three times, and the boss is no longer promised one', async () => {
    const { world, ringer, lines, tell, pass } = mcpServer();
    expect(ringer.willRing).toBe(true);
    world.hostTakes = false;
    tell(['a']);
    await pass(10 * minutes);
    expect([lines.length, ringer.willRing]).toEqual([3, false]);
  });

  test('are not promised under a supervisor of an earlier release', async () => {
    const { client, ringer, pass } = mcpServer();
    client.requestOnce = () => Promise.reject(new Refusal('upgrade_pending', 'Older.', { next: '' }));
    client.emit('connected');
    await pass(0);
    expect(ringer.willRing).toBe(false);
  });

  test('are sent for the last result of a supervisor that then made way', async () => {
    const { lines, starts, tell, die, pass } = mcpServer();
    tell(['a'], false);
    die();
    await pass(10 * minutes);
    expect([lines.length, starts]).toEqual([1, []]);
  });
});

describe('an MCP server whose boss has work', () => {
  test('restarts a supervisor that keeps dying, ever more slowly', async () => {
    const { world, starts, die, pass } = mcpServer();
    for (let second = 0; second < 3600; second++) {
      if (world.isUp) die();
      await pass(1 * seconds);
    }
    expect(starts[0]).toBe(1 * seconds);
    expect(starts.length).toBeGreaterThan(10);
    expect(starts.length).toBeLessThan(25);
  });

  test('goes on trying when no supervisor will start, and is quick again after one has lasted', async () => {
    const { world, starts, die, pass } = mcpServer();
    world.canStart = false;
    die();
    await pass(10 * minutes);
    expect(starts.length).toBeLessThan(12);
    world.canStart = true;
    await pass(10 * minutes);
    expect(world.isUp).toBe(true);
    die();
    await pass(1 * seconds);
    expect(world.isUp).toBe(true);
  });

  test('neither restarts nor rings after a stop, and attends the next supervisor that somebody starts', async () => {
    const { world, home, client, lines, starts, tell, die, pass } = mcpServer();
    client.emit('stopping', {});
    tell(['interrupted']);
    die();
    await pass(10 * minutes);
    expect([starts, lines]).toEqual([[], []]);

    writeFileSync(home.socket, '');
    world.isUp = true;
    await pass(2 * seconds);
    tell(['interrupted']);
    await pass(1 * seconds);
    expect([starts.length, lines.length]).toEqual([0, 1]);
  });

  test.for(['killed by stop --force', 'whose home was deleted'])('does not restart a supervisor %s', async (how) => {
    const { home, starts, die, pass } = mcpServer();
    if (how.includes('killed')) writeFileSync(home.stopped, '');
    else rmSync(home.folder, { recursive: true });
    die();
    await pass(10 * minutes);
    expect(starts).toEqual([]);
  });
});

describe('what an MCP server is told', () => {
  const idsIn = ({ notices }: InboxState) => notices.map(({ id }) => id);

  test('follows a handover, and delivers nothing', async () => {
    const { boss, otherBoss, agents } = await office();
    const heir = otherBoss('second');
    const { invocation_id, conversation_id } = await boss.start('Work');
    await Promise.all([boss.request('attend'), heir.request('attend')]);
    await boss.request('handover', { release: true });
    await heir.request('handover', { workspace_id: conversation_id });
    expect(heir.notifications.at(-1)!.params).toEqual({ notices: [], has_work: true });
    await agents.turn('Work').end();
    expect(boss.notifications.at(-1)!.params).toEqual({ notices: [], has_work: false });
    expect(heir.notifications.at(-1)!.params).toMatchObject({ notices: [{ id: invocation_id }], has_work: false });
    expect((await heir.wait()).updates).toMatchObject([{ output: 'Done.' }]);
  });

  test('has a round under review only until the boss has seen its answers', async () => {
    const { boss, agents, project } = await office();
    const members = ['ann', 'bob'].map((id) => ({ id, provider: id }));
    const meeting = { title: 'Plan', prompt: 'Speak', cwd: project, members, seats: ['ann', 'bob'], review: true };
    const { round } = await boss.request('round', meeting);
    for (const turn of agents.working) await turn.end();
    expect(new Set(idsIn(await boss.request('attend')))).toEqual(new Set([round!.round_id]));
    await boss.wait();
    expect(await boss.request('attend')).toEqual({ notices: [], has_work: false });
  });
});
