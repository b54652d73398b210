import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { on } from 'node:events';
import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as delay } from 'node:timers/promises';
import { openBoss } from '../support/boss.ts';
import { plainOffice } from '../support/plain-office.ts';
import { scriptedSeat } from '../support/sandbox.ts';
import { interleaved, median } from './measure.ts';
import { supervisorPid } from './room.ts';

const megabytesOf = (pid: number) =>
  Number(execFileSync('ps', ['-o', 'rss=', '-p', `${pid}`], { encoding: 'utf8' })) / 1024;

function descriptorsOf(pid: number) {
  if (existsSync('/proc')) return readdirSync(`/proc/${pid}/fd`).length;
  return execFileSync('lsof', ['-p', `${pid}`], { encoding: 'utf8' }).split('\n').length;
}

async function timed(work: () => Promise<unknown>) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Sixty-four seats that stream ten lines a second each, with no viewer. */
export async function* manySeats() {
  const count = 64;
  await using office = await plainOffice({ max_running: count, keep_warm_seconds: 0 });
  const other = await openBoss({ env: { ...office.env, SEATMUX_HOST_SESSION_ID: 'other' }, cwd: office.project });
  const startAll = async (brief) => {
    for (let seat = 0; seat < count; seat++) await office.boss.start(brief, { access: 'read' });
  };
  async function listTime() {
    const times = [];
    for (let call = 0; call < 200; call++) times.push(await delay(25).then(() => timed(() => other.call('list'))));
    return median(times);
  }
  // So that an idle list has as much to say as a busy one.
  await startAll('x');
  while (!(await office.boss.call('wait')).all_finished);
  const pid = await supervisorPid(office);
  const idle = await listTime();
  const before = megabytesOf(pid);

  await startAll('[[stream 100000 100]]');
  const isStreaming = ({ activity }) => activity?.kind === 'text';
  while ((await other.call('list', { limit: count })).invocations.filter(isStreaming).length < count) await delay(500);
  await delay(20_000);
  const busy = await listTime();
  const added = (megabytesOf(pid) - before) / count;
  await other.close();
  yield { name: '64 streaming seats: memory for each / 2 MB', ours: added, baseline: 2, unit: 'MB', target: 1 };
  yield { name: "64 streaming seats: another boss's list / idle", ours: busy, baseline: idle, unit: 'ms', target: 3 };
}

/** The scripted seat, spoken to over its own stdio. */
async function directSeat(cwd: string, env) {
  const child = spawn(scriptedSeat[0], scriptedSeat.slice(1), { cwd, env, stdio: ['pipe', 'pipe', 'inherit'] });
  const lines = on(createInterface({ input: child.stdout }), 'line');
  async function request(method, params) {
    child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: 1, method, params })}\n`);
    for (;;) {
      const { id, result, error } = JSON.parse((await lines.next()).value[0]);
      assert.equal(error, undefined);
      if (id === 1) return result;
    }
  }
  await request('initialize', { protocolVersion: 1, clientCapabilities: {} });
  const { sessionId } = await request('session/new', { cwd, mcpServers: [] });
  return {
    turn: (text) => request('session/prompt', { sessionId, prompt: [{ type: 'text', text }] }),
    [Symbol.dispose]: () => child.kill(),
  };
}

function folderOutsideGit({ root }) {
  mkdirSync(join(root, 'plain'));
  return join(root, 'plain');
}

export async function* warmTurn() {
  await using office = await plainOffice();
  const cwd = folderOutsideGit(office);
  const brief = '[[sleep 200]] [[say done]]';
  const { session_id } = await office.boss.run(brief, { cwd });
  using direct = await directSeat(cwd, office.env);
  yield await interleaved('a 200 ms turn on a warm seat / spoken to directly', 1.1, {
    ours: async () => assert.equal((await office.boss.run(brief, { session_id })).output, 'done'),
    baseline: () => direct.turn(brief),
  });
}

export async function* growth() {
  await using office = await plainOffice();
  const { boss } = office;
  const cwd = folderOutsideGit(office);
  const pid = await supervisorPid(office);
  /** Four threads at once, each of which is replaced by a new seat after 25 tasks. */
  async function work(count: number) {
    const thread = async () => {
      for (let done = 0, session_id; done < count / 4; done++)
        ({ session_id } = await boss.run('[[say done]]', done % 25 === 0 ? { cwd } : { session_id }));
    };
    const ms = await timed(() => Promise.all([thread(), thread(), thread(), thread()]));
    await delay(5000);
    return { ms, megabytes: megabytesOf(pid), descriptors: descriptorsOf(pid) };
  }
  const [few, more] = [await work(500), await work(4500)];
  yield { name: '5,000 tasks / 500: time', ours: few.ms + more.ms, baseline: few.ms, unit: 'ms', target: 11 };
  yield { name: '5,000 tasks / 500: memory', ours: more.megabytes, baseline: few.megabytes, unit: 'MB', target: 1.2 };
  yield {
    name: '5,000 tasks / 500: descriptors',
    ours: more.descriptors,
    baseline: few.descriptors,
    unit: '',
    target: 1.2,
  };

  const { session_id } = await boss.run('x', { cwd });
  const answerOf = (bytes: number) => async () => {
    const { output_bytes } = await boss.run(`[[big ${bytes}]]`, { session_id });
    assert.ok(output_bytes >= bytes - 1);
  };
  yield await interleaved('an answer of 10 MB / of 1 MB', 11, { ours: answerOf(10e6), baseline: answerOf(1e6) });
}
