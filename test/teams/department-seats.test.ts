import { expect, test } from 'vitest';
import { briefsOf } from '../support/meeting.ts';
import { untilGone } from '../support/processes.ts';
import { ownSupervisor, shareSupervisor } from '../support/shared-supervisor.ts';
import { socketClient } from '../support/socket-client.ts';
import { socketPerson } from '../support/socket-person.ts';
import { newNode, teamOffice } from '../support/team.ts';

shareSupervisor();

/** Keeps a turn at a prompt until the person allows it. */
const pause = '[[run true]]';
const containing = (...texts) => texts.map((text) => expect.stringContaining(text));

async function teamWithPerson() {
  const opened = await teamOffice();
  const { call, env, home, writing, filesOf } = opened;
  const you = socketPerson(env);
  return {
    ...opened,
    you,
    dispatch: (node) => call('dispatch', { department: 'do', node, ...newNode }),
    reportOn: async (node) => writing(await filesOf('do', node)),
    /** Every brief that the seat of this task was sent. */
    async briefsOfSeat(task) {
      const { session_id } = await you.card(task);
      return () => briefsOf(home, session_id);
    },
  };
}

test("a message that the person holds for a department is sent after the team's next turn on that seat", async () => {
  const { you, next, dispatch, reportOn, briefsOfSeat, call, settled, boss } = await teamWithPerson();
  next(`${pause} [[say No report.]]`, `${pause} ${await reportOn('one')}`, '[[say Heard.]]');
  const first = (await dispatch('one')).node.turn;
  const firstPause = await you.prompt();
  const briefs = await briefsOfSeat(first);
  expect(await you.message(first, 'Mind the tests.')).toBe('held');
  await you.allow(firstPause);

  const secondPause = await you.prompt();
  expect(briefs()).toEqual(containing('New task: one', 'correct your report'));
  const { turn } = (await call('board', { node: 'one' })).node;
  expect(turn).toMatchObject({ status: 'working', invocation_id: secondPause.invocation_id });
  await you.allow(secondPause);
  expect(await settled('one')).toMatchObject({ state: 'ready_for_test' });

  await expect.poll(briefs).toHaveLength(3);
  expect(briefs()).toEqual(containing('New task: one', 'correct your report', 'Mind the tests.'));
  expect((await boss.result(await you.card(first))).output).toBe('Heard.');
  expect((await you.card(first)).held).toBeUndefined();
});

test("a node waits for a department whose seat is busy with the person's message", async () => {
  const { you, next, dispatch, reportOn, briefsOfSeat, settled, boss } = await teamWithPerson();
  next(await reportOn('one'), `${pause} [[say Heard.]]`, await reportOn('two'));
  const first = (await dispatch('one')).node.turn;
  await settled('one');
  const briefs = await briefsOfSeat(first);
  expect(await you.message(first, 'Mind the tests.')).toBe('started');
  const ofMessage = await you.prompt();

  const { node, paste } = await dispatch('two');
  expect(node.turn.status).not.toBe('manual');
  expect(paste).toBeUndefined();
  await you.allow(ofMessage);
  expect(await settled('two')).toMatchObject({ state: 'ready_for_test' });
  expect(briefs()).toEqual(containing('New task: one', 'Mind the tests.', 'New task: two'));
  expect((await boss.result(ofMessage)).output).toBe('Heard.');
});

test("a department's seat keeps the name that the person gave it", async () => {
  const { you, next, dispatch, reportOn, settled } = await teamWithPerson();
  next(await reportOn('one'), await reportOn('two'));
  const first = (await dispatch('one')).node.turn;
  await settled('one');
  await you.rename(first, 'Builder');
  const { invocation_id } = (await dispatch('two')).node.turn;
  await settled('two');
  expect(await you.card(first)).toMatchObject({ invocation_id, title: 'Builder' });
});

test("after an upgrade the old supervisor runs a node's next turn too, and then leaves", async () => {
  ownSupervisor();
  const { you, next, dispatch, reportOn, briefsOfSeat, settled, env, supervisorPid } = await teamWithPerson();
  next(`${pause} [[say No report.]]`, await reportOn('one'));
  const first = (await dispatch('one')).node.turn;
  const prompt = await you.prompt();
  const briefs = await briefsOfSeat(first);
  const older = await supervisorPid();
  await socketClient(env, { version: '999.0.0' }).request('list', {});

  await you.allow(prompt);
  await untilGone([older]);
  expect(briefs()).toEqual(containing('New task: one', 'correct your report'));
  expect(await settled('one')).toMatchObject({ state: 'ready_for_test' });
});
