import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { shellOf } from '../git/shell.ts';
import { hearAlerts } from '../support/alerts.ts';
import { office } from '../support/office.ts';
import { scriptedSeat } from '../support/sandbox.ts';

/** `scripted` runs its brief without a prompt, `asker` asks first, and `critic` fails whatever it reviews. */
async function withSeats() {
  const opened = await office();
  const cues = join(opened.root, 'cues.json');
  writeFileSync(cues, JSON.stringify([{ play: '[[say Off by\x1b[2J one.\nVerdict: fail]]' }]));
  const seat = { protocol: 'acp', command: scriptedSeat };
  const critic = { ...seat, env: { SCRIPTED_SEAT_CUES: cues } };
  const alerts = hearAlerts(opened, {
    providers: { scripted: { tier: 'full' }, asker: { ...seat, tier: 'ask' }, critic },
  });
  return { ...opened, alerts, sh: shellOf(opened) };
}

test('a failed review exits with 1, and the lists and the alerts have the pipeline once', async () => {
  const { script, json, alerts } = await withSeats();
  await script(['run', 'scripted', 'earlier']);
  const run = await script([
    'run',
    'scripted',
    '[[run touch a]] [[say Built]]',
    '--review',
    'critic',
    '--title',
    'Login',
  ]);
  expect(run).toMatchObject({ exitCode: 1, stdout: 'Built' });
  expect(run.stderr).toMatch(/critic reviews the work[^]*\nreview: fail\n {2}Off by one\.\nreview_failed, /);

  const [{ invocation_id: id }, ...older] = await json('ls', '--limit', '2');
  expect(older).toMatchObject([{ title: 'earlier' }]);
  expect((await script(['wait', id])).exitCode).toBe(1);
  expect(await json('search', 'Built')).toMatchObject([{ invocation_id: id }]);
  expect((await script(['export', id])).stdout).toMatch(/- Review: fail[^]*## Findings/);
  const { stdout: shown } = await script(['show', id]);
  expect(shown).toMatch(/^ {2}Built$/m);
  const [, reviewer] = /reviews the work \(task (\w+)/.exec(shown);
  expect((await script(['show', reviewer])).stdout).toMatch(new RegExp(`part of +${id} \\(review\\)`));

  await script(['run', 'scripted', 'x', '--after', id]);
  await expect
    .poll(() =>
      alerts()
        .map(({ title }) => title)
        .sort(),
    )
    .toEqual(['scripted · dependency failed', 'scripted · review failed', 'scripted · unchecked']);
});

test('a best-of prints its candidates, keep discards the others, and with no good one it exits with 1', async () => {
  const { script, json } = await withSeats();
  const run = await script(['run', '--best-of', 'scripted,asker', '[[run echo 1 >a]]', '--on-prompt', 'deny']);
  expect(run.exitCode).toBe(0);
  const [, kept, other] = /CANDIDATE.*\n(\w+) +scripted +unchecked +\+1 -0 .*\n(\w+) +asker .*\n.*seatmux keep/.exec(
    run.stderr,
  );
  expect(run.stderr).toContain('--on-prompt deny denied prompt');
  const offered = (await script(['complete', '--', 'keep', ''])).stdout.match(/^\w+/gm);
  expect(offered.sort()).toEqual([kept, other].sort());
  expect((await script(['keep', kept])).stdout).toContain(`discarded ${other}.`);
  expect(await json('worktrees')).toMatchObject([{ invocation_id: kept }]);
  expect((await script(['run', 'scripted', '[[say Status: partial]]', '--best-of', 'scripted,asker'])).exitCode).toBe(
    1,
  );
});

test("run waits for a task, goes on in its thread, shows the part's progress and prompt, and Ctrl-C cancels the whole", async () => {
  const { script, json, person } = await withSeats();
  const first = await json('run', 'asker', '[[run true]]', '--detach');
  const id = first.invocation_id;
  const brief = '[[run echo second-$((1+1))]] [[sleep 600000]]';
  const terminal = person(['run', 'asker', brief, '--after', id, '--resume', id, '--review', 'critic']);
  await terminal.shows('is queued, and waits for other work');
  await expect.poll(() => json('prompts')).toHaveLength(1);
  await person(['allow', (await json('prompts'))[0].prompt_id]).exited;
  await terminal.shows('Allow? y, n');
  await person(['allow', (await json('prompts'))[0].prompt_id]).exited;
  await terminal.shows('│ second-2');
  terminal.press('\x03');
  expect((await terminal.exited).exitCode).toBe(1);
  const [whole, earlier] = await json('ls');
  expect(whole).toMatchObject({ status: 'cancelled', session_id: earlier.session_id });
  expect((await script(['status'])).stdout).toMatch(/^0 running, 0 queued/);
});

test("the room's keys reach a pipeline: a follow-up takes its row, and failed work lands only by force", async () => {
  const { script, room: openRoom, sh } = await withSeats();
  await script(['run', 'scripted', '[[run echo hello >a]]', '--worktree', '--review', 'critic', '--title', 'Login']);
  const room = openRoom();
  await room.shows(/✗ Login +review failed/);
  room.press('m');
  await room.shows('as a follow-up');
  room.press('[[say Second thoughts]]\r');
  expect((await room.shows(/▸✓ Login +unchecked/)).match(/^│.. Login/gm)).toHaveLength(1);
  room.press('d');
  await room.shows('+ hello');
  room.press('M');
  await room.shows('enter land');
  room.press('\r');
  await room.shows(/has not passed its review[^]*F land by force/);
  room.press('F');
  await room.shows('Landed on main');
  expect(await sh('cat a')).toBe('hello');
});
