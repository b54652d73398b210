import { randomUUID } from 'node:crypto';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { processTable } from '../../src/process/process-table.ts';
import { quickInstall } from '../../src/providers/wire/acp/opencode-plugin.ts';
import { farOffice } from '../machines/far-office.ts';
import { tell } from '../screens/programs.ts';
import { pastFirstRun } from '../support/hosts.ts';
import { membersNamed, roundWhen } from '../support/meeting.ts';
import { office } from '../support/office.ts';
import { untilGone } from '../support/processes.ts';
import { scriptedSeat } from '../support/sandbox.ts';
import { openTerminal } from '../support/terminal.ts';

const first_words = 'Plan the coupons [[say hand-made]]';

const screens = {
  claude: { args: [], resume: '--resume', ready: '❯', open: 'yes' },
  // Its shared daemon would outlive the test.
  codex: { args: ['--no-daemon'], resume: 'resume', ready: /Ask Codex[^]*mock-model/i, open: 'yes' },
  grok: { args: ['--no-leader'], resume: '--resume', ready: '❯', open: 'yes' },
  // Pi draws its editor before it accepts Enter, so it gets its first message as an argument.
  pi: { args: [], resume: '--session', open: 'maybe' },
  opencode: { args: [], resume: '--session', ready: 'ctrl+p', open: 'maybe' },
};

test.each(Object.keys(screens))("a thread that is open in %s's own screen is forked", async (provider) => {
  const { args, resume, ready, open } = screens[provider];
  // A warm Codex holds the thread's lock, and the person could not open it.
  const box = await office(provider === 'codex' ? { keep_warm_seconds: 0 } : {});
  const { boss, json, env, project } = box;
  pastFirstRun(box);
  // Offline, a seat of OpenCode's would wait a minute behind the screen's own call to npm.
  const byHand = (...first) =>
    openTerminal([provider, ...first, ...args], { env: { ...env, ...quickInstall }, cwd: project, rows: 50 });

  const screen = ready ? byHand() : byHand(first_words);
  if (ready) await screen.shows(ready).then(() => tell(screen, first_words));
  const { session_id, ...thread } = await firstTurn(screen, () => json('sessions', provider));
  expect(thread.open).toBe(open);
  const adopt = (prompt) => boss.run(prompt, { provider, cwd: project, session_id });

  const copy = await adopt('only-in-the-copy [[history]]');
  expect(copy).toMatchObject({ status: 'succeeded', output: expect.stringContaining('Plan the coupons') });
  expect(copy.session_id).not.toBe(session_id);
  expect(copy.warnings.join()).toMatch(/open outside seatmux.*the copy/);

  // The person's screen in the same folder does not disturb the seat's own thread.
  const followUp = await boss.run('[[say again]]', { session_id: copy.session_id });
  expect([followUp.session_id, followUp.warnings?.join() ?? '']).toEqual([
    copy.session_id,
    expect.not.stringContaining('copy'),
  ]);

  await close(screen);
  const original = await adopt('[[history]]');
  expect(original).toMatchObject({ session_id, output: expect.stringContaining('Plan the coupons') });
  expect(original.output).not.toContain('only-in-the-copy');

  const again = byHand(resume, session_id);
  await again.shows('[history]');
  const second = await boss.run('[[say once more]]', { session_id });
  expect(second).toMatchObject({
    status: 'succeeded',
    warnings: expect.arrayContaining([expect.stringContaining('the copy')]),
  });
  expect(second).toMatchObject({ forked_from: session_id, session_id: expect.not.stringContaining(session_id) });
  if (provider !== 'claude') return;

  // The seat now has two threads, and its warm process is on the copy.
  await close(again);
  const back = await boss.run('[[history]]', { session_id });
  expect(back).toMatchObject({ status: 'succeeded', session_id, output: expect.not.stringContaining('once more') });
});

test.each(['claude', 'pi'])("%s's warm process does not write past what the person added by hand", async (provider) => {
  const { boss, env, project } = await office();
  const { session_id } = await boss.run('[[say first]]', { provider });
  const args = ['-p', screens[provider].resume, session_id, 'added-by-hand'];
  await execa(provider, args, { env, extendEnv: false, cwd: project, input: '' });
  const followUp = await boss.run('[[history]]', { session_id });
  expect(followUp).toMatchObject({ session_id, output: expect.stringContaining('added-by-hand') });
});

test('a meeting member whose thread the person opens goes on in one copy', async () => {
  const box = await office();
  const { boss, env, project } = box;
  pastFirstRun(box);
  const members = [{ id: 'ada', provider: 'claude' }, ...membersNamed('bob')];
  const { group_id, round } = await boss.call('run_round', {
    cwd: project,
    members,
    seats: ['ada'],
    prompt: '[[say first-answer]]',
  });
  const [first] = (await roundWhen(boss, round)).seats;
  await openTerminal(['claude', '--resume', first.session_id], { env, cwd: project, rows: 50 }).shows(/● first-answer/);

  const speak = async () =>
    (await roundWhen(boss, (await boss.call('run_round', { group_id, seats: ['ada'], prompt: 'More' })).round))
      .seats[0];
  const second = await speak();
  expect(second).toMatchObject({ status: 'succeeded', warnings: [expect.stringContaining('is open outside seatmux')] });
  expect(second.session_id).not.toBe(first.session_id);
  expect(await speak()).toMatchObject({ status: 'succeeded', session_id: second.session_id });
});

test.each([
  ['gemini', ['--skip-trust'], 'maybe'],
  ['qwen', [], 'yes'],
])('%s cannot fork, so its open thread is refused until it is closed', async (provider, args, open) => {
  const { boss, json, env, project } = await office();
  const byHand = (...more) => openTerminal([provider, ...args, ...more], { env, cwd: project, rows: 50 });
  const screen = byHand();
  await screen.shows('Type your message');
  await tell(screen, first_words);
  const { session_id, ...thread } = await firstTurn(screen, () => json('sessions', provider));
  expect(thread).toMatchObject({ open, can_fork: false });
  const request = { provider, cwd: project, session_id };
  expect(await boss.refusal('start_agent', { ...request, prompt: 'Go on' })).toMatchObject({
    code: 'unsupported',
    message: expect.stringMatching(/open outside seatmux.*cannot fork/),
  });

  await close(screen);
  expect(await boss.run('[[history]]', request)).toMatchObject({
    session_id,
    output: expect.stringContaining('coupons'),
  });
  await byHand('--resume', session_id).shows('Type your message');
  expect(await boss.run('Go on', { session_id })).toMatchObject({ status: 'failed', error: { code: 'unsupported' } });
});

test('on another machine, a new thread is forked while the CLI runs there, and a seat goes on as before', async () => {
  const name = `agent-${randomUUID().slice(0, 8)}`;
  const { boss, far, there, configure, via } = await farOffice('env');
  symlinkSync(scriptedSeat[1], join(far.root, `${name}.mjs`));
  const command = ['node', join(far.root, `${name}.mjs`)];
  configure({ machines: { big: { via } }, providers: { [name]: { protocol: 'acp', command } } });
  const { session_id } = await boss.run('[[say first]]', { provider: name, ...there });
  // The seat's warm process runs on the other machine. To another home, it is a process outside seatmux.
  const other = await office({ machines: { big: { via } }, providers: { [name]: { protocol: 'acp', command } } });
  const copy = await other.boss.run('[[say second]]', { provider: name, session_id, ...there });
  expect(copy).toMatchObject({ status: 'succeeded', forked_from: session_id });
  expect(copy.warnings.join()).toContain('runs on big');
  expect(await boss.run('[[say third]]', { session_id })).toMatchObject({ session_id });
});

/** Waits for the answer on a CLI's own screen, and returns its thread as `sessions` lists it. */
async function firstTurn(screen, list) {
  await screen.shows(/hand-made(?!\])/);
  // A CLI may store the thread after it has shown the answer.
  let thread;
  await expect.poll(async () => (thread = (await list()).sessions[0])).toMatchObject({ first_words });
  return thread;
}

/** Kills the CLI, so that whatever it has registered stays behind. */
async function close({ pid, exited }) {
  const group = (await processTable.all()).filter(({ leader }) => leader === pid).map((row) => row.pid);
  process.kill(-pid, 'SIGKILL');
  await Promise.all([exited, untilGone(group)]);
}
