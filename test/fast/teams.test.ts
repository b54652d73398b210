import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { applyChange } from '../../src/features/teams/files/changes.ts';
import { TeamFolder } from '../../src/features/teams/files/team-folder.ts';
import { office, refusal, seconds } from './support/office.ts';
import { watching } from './support/watcher.ts';

/** No department may write this. */
const offLimits = 'docs/collaboration/reading-rules.md';
const passing = {
  Result: 'pass',
  'Layers verified': 'service',
  'Exit reached': 'The page',
  Probes: '- An empty name',
  'Layers not covered': 'none',
  'Blind review': 'no',
  Findings: 'none',
};

/** `ann` is the department `do`, and `bob` is `review`. Write limits are checked only in git, which takes longer. */
async function team({ inGit = false } = {}) {
  const opened = await office();
  const { boss, person, agents, project: cwd } = opened;
  mkdirSync(join(cwd, 'docs'));
  writeFileSync(join(cwd, 'docs/spec.md'), '# Spec\n');
  await applyChange(cwd, { change: 'init', roles: ['lead', 'do', 'review'], session_mode: 'auto', language: 'en' });
  const folder = await TeamFolder.open(cwd);
  const providers = { do: 'ann', review: 'bob' };
  for (const [id, provider] of Object.entries(providers)) await folder.setCells(id, { provider });
  if (inGit) opened.useGit();

  const act = (action, more = {}) => boss.request('team', { action, cwd, ...more });
  const facts = { brief: 'Greet the user.', acceptance_exit: 'The page', failure_paths: ['An empty name'], marks: [] };
  const dispatch = (department = 'do', more = {}) => act('dispatch', { node: 'hello', department, ...facts, ...more });
  const node = async () => (await act('board', { node: 'hello' })).node!;
  const news = async () => ((await boss.wait()).team ?? []).map(({ kind }) => kind);
  const inboxOf = async (id: string) => readFileSync(join(cwd, (await folder.department(id)).paths.inbox), 'utf8');

  /** The department writes its log and its report, and ends its turn. */
  async function report(id: keyof typeof providers = 'do', more = {}) {
    const turn = agents.of(providers[id]);
    const { paths } = await folder.department(id);
    const receipt = `${id} finished hello`;
    const parts = { Outputs: '- docs/spec.md', Verification: 'Ran it', 'Not verified': 'none', 'Log receipt': receipt };
    const body = Object.entries({ ...parts, 'Mistakes check': 'none apply', ...more }).map(
      ([title, text]) => `## ${title}\n\n${text}\n`,
    );
    turn.write(paths.log, `- ${receipt}\n`);
    turn.write(
      `${paths.reports}/hello.md`,
      `---\nrelated_task: hello\nstatus: done\nsummary: Done\n---\n\n${body.join('\n')}`,
    );
    await turn.end();
  }

  /** Opens the seat of `do`, and sets it to work on a message from the person. */
  async function occupy() {
    const { invocation_id } = (await act('staff', { department: 'do' })).started![0]!;
    await agents.of('ann').end();
    const tell = (message: string) => person.request('message_seat', { invocation_id, message, when: 'after' });
    await tell('First note');
    return { tell, task: await person.request('seat_card', { invocation_id }) };
  }
  return { ...opened, act, dispatch, node, news, inboxOf, report, occupy };
}

test('a lead waits while a department works, and hears of its report once', async () => {
  const { boss, dispatch, node, news, report } = await team();
  const { team_id } = await dispatch();
  expect(await boss.wait()).toMatchObject({ reason: 'wait_elapsed', pending_ids: expect.arrayContaining([team_id]) });
  await report();
  expect([await news(), (await node()).state]).toEqual([['reported'], 'ready_for_test']);
  expect((await boss.wait()).reason).toBe('nothing_pending');
});

test('an incomplete report goes back once, also through an upgrade', async () => {
  const { agents, dispatch, news, upgrade } = await team();
  await dispatch();
  const { hasMadeWay } = await upgrade();
  await agents.of('ann').end();
  expect(hasMadeWay()).toBe(false);
  await agents.turn('correct your report').end();
  expect([hasMadeWay(), await news(), agents.turns.length]).toEqual([true, ['incomplete'], 2]);
});

test('after a crash at any write of a dispatch, the node is reported or blocked, and the lead hears that once', async () => {
  const ends = new Set<string>();
  for (let write = 1, hasCrashed = true; hasCrashed; write++) {
    const { agents, dispatch, node, news, report, crashAtWrite, close } = await team();
    const crash = crashAtWrite(write);
    const send = () => dispatch('do', { request_id: 'same' });
    await send().catch(send);
    if (agents.working[0]) await report();
    hasCrashed = crash.hasHappened();
    crash.callOff();
    const { state, turn } = await node();
    ends.add(`${state}: ${await news()}`);
    expect([turn, agents.working, agents.turns.length <= 1]).toEqual([undefined, [], true]);
    await close();
  }
  expect([...ends]).toEqual(['blocked: blocked', 'ready_for_test: reported']);
});

test('after a crash, what a department wrote outside its limits still holds the node', async () => {
  const { agents, dispatch, node, news, crash } = await team({ inGit: true });
  await dispatch();
  agents.of('ann').write(offLimits, 'Rewritten\n');
  await crash();
  expect([await news(), (await node()).state]).toEqual([['held'], 'held']);
});

test("with a full disk at an assignment's end the lead is warned, and the report is taken once there is room", async () => {
  const { boss, dispatch, node, news, inboxOf, report, failWrites, pass } = await team();
  await dispatch();
  failWrites();
  await report();
  expect(await boss.wait()).toMatchObject({ reason: 'ready', warnings: [expect.stringContaining('disk is full')] });
  expect(await refusal(dispatch('review'))).toBe('state_write_failed');
  failWrites(false);
  await pass(10 * seconds);
  expect([await news(), (await node()).state]).toEqual([['reported'], 'ready_for_test']);
  expect((await inboxOf('lead')).match(/hello\.md/g)).toHaveLength(1);
});

test('after a crash at any write of an errand, a finished answer reaches the asker once, and the department is free', async () => {
  const ends = new Set<string>();
  for (let write = 1, hasCrashed = true; hasCrashed; write++) {
    const { boss, agents, act, dispatch, inboxOf, crashAtWrite, close } = await team();
    const crash = crashAtWrite(write);
    const ask = () => act('ask', { request_id: 'same', department: 'do', brief: 'Which port?' });
    await ask().catch(ask);
    await agents.working[0]?.end('Port eighty');
    hasCrashed = crash.hasHappened();
    crash.callOff();
    const statuses = (await boss.wait()).updates.map(({ status }) => status);
    ends.add(`${statuses}: ${(await inboxOf('lead')).split('Port eighty').length - 1}`);
    expect((await dispatch()).node?.turn?.status).toBe('working');
    await close();
  }
  expect([...ends]).toEqual(['interrupted: 0', 'succeeded: 1']);
});

test('an assignment waits while its seat answers the person', async () => {
  const { agents, dispatch, node, occupy } = await team();
  await occupy();
  expect((await dispatch()).node?.turn?.status).toBe('waiting');
  await agents.turn('First note').end();
  expect([(await node()).turn?.status, agents.working]).toEqual(['working', [agents.turn('New task: hello')]]);
});

test("what a held message writes on a department's seat is not laid to the assignment that also waited", async () => {
  const { agents, dispatch, node, report, occupy } = await team({ inGit: true });
  const { tell } = await occupy();
  await dispatch();
  await tell('Second note');
  await agents.turn('First note').end();
  for (let turn; (turn = agents.working[0]);) {
    if (!turn.brief.includes('Second note')) await report();
    else {
      turn.write(offLimits, 'As the person asked\n');
      await turn.end();
    }
  }
  expect((await node()).state).toBe('ready_for_test');
});

test("a message for one department and another's assignment do not write in the checkout together", async () => {
  const { person, agents, dispatch, act, report, pass } = await team();
  const facts = { brief: 'Count.', acceptance_exit: 'The page', failure_paths: ['Zero'], marks: [] };
  const atWork = () => agents.working.map(({ agent }) => agent.provider);
  await dispatch();
  await report();
  const { invocation_id } = (await act('dispatch', { node: 'count', department: 'do', ...facts })).node!.turn!;
  await pass(1 * seconds);
  await dispatch('review');
  await person.request('message_seat', { invocation_id, message: 'A note', when: 'after' });
  // With no report, the assignment goes back once and is then blocked.
  for (let tries = 0; tries < 2; tries++) await agents.of('ann').end();
  expect([atWork(), agents.sent('A note')]).toEqual([['bob'], []]);

  await agents.of('bob').fail();
  await dispatch('review');
  expect([atWork(), agents.sent('A note').length]).toEqual([['ann'], 1]);
  await agents.turn('A note').end();
  expect(atWork()).toEqual(['bob']);
});

test('what the person changes while the disk is full is not laid to an assignment that starts afterwards', async () => {
  const { agents, project, dispatch, node, report, occupy, failWrites, pass } = await team({ inGit: true });
  await occupy();
  await dispatch();
  failWrites();
  await agents.turn('First note').end();
  writeFileSync(join(project, offLimits), '# Shorter\n');
  failWrites(false);
  await pass(10 * seconds);
  await report();
  expect((await node()).state).toBe('ready_for_test');
});

test('an errand does not restart a seat that the person has cancelled, until they agree', async () => {
  const { person, agents, act, occupy } = await team();
  const { task } = await occupy();
  await act('ask', { department: 'do', brief: 'Which port?' });
  await person.cancel(task);
  expect(agents.sent('has a question')).toHaveLength(0);
});

test("a release is committed in the person's environment", async () => {
  const { boss, person, env, project: cwd, act, dispatch, report } = await team({ inGit: true });
  boss.caller.env = { ...env, GIT_AUTHOR_NAME: 'The boss' };
  person.caller.env = { ...env, GIT_AUTHOR_NAME: 'The person' };
  await dispatch();
  await report();
  await dispatch('review');
  await report('review', passing);
  await act('advance', { node: 'hello' });
  await person.request('pass_gate', { id: 'hello', cwd, decision: 'approve' });
  const log = execFileSync('git', ['log', '-1', '--format=%an: %s'], { cwd, env, encoding: 'utf8' });
  expect(log.trim()).toBe('The person: Greet the user.');
});

test('a chat that has acted on a team, and started no task, can claim a workspace', async () => {
  const { boss, otherBoss, act } = await team();
  const giver = otherBoss('second');
  await giver.run('Job A');
  const { workspace_id } = await giver.request('handover', { release: true });
  await act('ask', { department: 'lead', brief: 'A note to self' });
  expect(await refusal(boss.request('handover', { workspace_id }))).toBe('accepted');
});

test("in the room a department's seat has the title of its latest job, which a message of the person's keeps", async () => {
  const { person, agents, act, dispatch, report } = await team();
  const room = await watching(person);
  const { invocation_id } = (await act('staff', { department: 'do' })).started![0]!;
  await agents.of('ann').end();
  await dispatch('do', { title: 'Greeting' });
  await report();
  await person.request('message_seat', { invocation_id, message: 'One more thing', when: 'after' });
  expect(room.cards().at(-1)).toMatchObject({ title: 'Greeting', earlier: [invocation_id, expect.any(String)] });
});
