import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { plainOffice } from '../support/plain-office.ts';
import { directSeat } from './direct-seat.ts';
import { interleaved, megabytesOf, timed } from './measure.ts';
import { supervisorPid } from './room.ts';

function descriptorsOf(pid: number) {
  if (existsSync('/proc')) return readdirSync(`/proc/${pid}/fd`).length;
  return execFileSync('lsof', ['-p', `${pid}`], { encoding: 'utf8' }).split('\n').length;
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
