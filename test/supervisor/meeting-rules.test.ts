import fc from 'fast-check';
import { expect, test } from 'vitest';
import { membersNamed, promptOf, sentTo } from '../support/meeting.ts';
import { office } from '../support/office.ts';
import { untilGone } from '../support/processes.ts';
import { instructionsFor, MeetingModel } from './meeting-model.ts';

const members = ['ann', 'bob', 'cat'];
const seed = Number(process.env.MODEL_SEED ?? 20_261_225);
const numRuns = Number(process.env.MODEL_RUNS ?? 8);

/** The moves that are possible in the model's current state. Each move changes both the supervisor and the model. */
function movesOf(model, { boss, supervisorPid }, group_id, round, { order, seats }) {
  const each = (status, name, move) => model.runsThatAre(status).map((run) => [name, () => move(run)]);
  const answering = (decision, status) => async (run) => {
    await boss.call('answer_prompt', { ...promptOf(round, run.id), decision });
    model.set(run, status);
  };
  const deciding = (decision, status) => async (run) => {
    await boss.call('decide_answers', { round_id: round.round_id, decisions: { [run.id]: decision } });
    model.set(run, status);
  };
  async function begin() {
    const prompt = model.newText();
    model.begin(order, seats, prompt);
    const instructions = Object.fromEntries(model.round.runs.map((run) => [run.id, instructionsFor(run)]));
    await boss.call('run_round', { group_id, prompt, order, seats, instructions });
  }
  async function remark() {
    const prompt = model.newText();
    await boss.call('run_round', { group_id, prompt });
    model.remark(prompt);
  }
  async function cancelRound() {
    await boss.call('cancel', { id: round.round_id });
    model.cutShort({ running: 'cancelled', pending: 'not_started', pending_review: 'private' });
  }
  async function restart() {
    const pid = await supervisorPid();
    process.kill(pid, 'SIGKILL');
    await untilGone([pid]);
    model.cutShort({ running: 'failed', pending: 'not_started' });
  }
  return Object.entries({ remark, restart, ...(model.isOpen ? { cancelRound } : { begin, again: begin }) }).concat(
    each('running', 'answer', answering('deny', 'answered')),
    each('running', 'answer', answering('deny', 'answered')),
    each('running', 'crash', answering('allow', 'failed')),
    each('running', 'cancel', async (run) => {
      await boss.call('cancel', { id: promptOf(round, run.id).invocation_id });
      model.set(run, 'cancelled');
    }),
    each('pending_review', 'publish', deciding('publish', 'succeeded')),
    each('pending_review', 'withhold', deciding('private', 'private')),
    each(model.round?.order === 'parallel' && 'failed', 'retry', async (run) => {
      await boss.call('run_round', { group_id, retry_seats: [run.id] });
      model.set(run, 'pending');
    }),
  );
}

/** The cause of an absence is not modelled. */
const plain = ({ kind, text }) => `${kind} ${kind === 'absent' ? text.split(' ')[0] : text}`;

test(
  'under random rounds, failures, cancels, decisions and restarts, each member is sent just what the rules say',
  async () => {
    const opened = await office({ keep_warm_seconds: 30 });
    const { boss, project } = opened;
    const made = new Set();
    const step = fc.record({
      choice: fc.noBias(fc.nat(10_000)),
      order: fc.constantFrom('parallel', 'serial'),
      seats: fc.shuffledSubarray(members, { minLength: 1 }),
    });

    async function play(review, steps) {
      const model = new MeetingModel(members, review);
      const { group_id } = await boss.call('run_round', { members: membersNamed(...members), cwd: project, review });
      let round;
      async function agree() {
        const statuses = async () => {
          [round] = (await boss.call('wait', { ids: [group_id], wait_seconds: 0 })).rounds;
          return round.seats.map(({ status, prompts }) => (status === 'running' && !prompts ? 'starting' : status));
        };
        if (model.round) await expect.poll(statuses).toEqual(model.round.runs.map(({ status }) => status));
        const { messages } = await boss.call('read_conversation', { conversation_id: group_id, limit: 1000 });
        expect(messages.map(({ kind, output }) => plain({ kind, text: output }))).toEqual(model.record.map(plain));
      }
      for (const each of steps) {
        const moves = movesOf(model, opened, group_id, round, each);
        const [name, move] = moves[each.choice % moves.length];
        made.add(name);
        await move();
        await agree();
      }
      if (model.isOpen) await Object.fromEntries(movesOf(model, opened, group_id, round, {})).cancelRound();
      const sent = await sentTo(opened, group_id);
      for (const id of members)
        expect(sent[id].map((brief) => brief.map(plain))).toEqual(model.sent[id].map((brief) => brief.map(plain)));
    }

    const steps = fc.array(step, { minLength: 14, maxLength: 18 });
    await fc.assert(fc.asyncProperty(fc.boolean(), steps, play), { seed, numRuns, endOnFailure: true });
    expect([...made]).toEqual(
      expect.arrayContaining(['answer', 'crash', 'cancel', 'cancelRound', 'publish', 'withhold', 'retry', 'restart']),
    );
  },
  numRuns * 30_000,
);
