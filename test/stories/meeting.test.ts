import { expect, test } from 'vitest';
import { roundWhen } from '../support/meeting.ts';
import { office, spawnMcpServers } from '../support/office.ts';
import { untilGone } from '../support/processes.ts';

spawnMcpServers();

const members = ['claude', 'codex', 'grok'];

test('real Claude Code, Codex and Grok meet for three rounds, across a restart, and each model is sent just its due', async () => {
  const { boss, model, project, supervisorPid } = await office();
  const { group_id } = await boss.call('run_round', {
    cwd: project,
    review: true,
    members: members.map((id) => ({ id, provider: id, access: 'read' })),
  });

  async function hold(number, order, withheld = []) {
    const instructions = Object.fromEntries(
      members.map((id) => [id, `HINT-${id}-${number} [[say ANSWER-${id}-${number}]]`]),
    );
    const request = { group_id, prompt: `TASK-${number}`, order, seats: members, instructions };
    const { round } = await boss.call('run_round', request);
    for (;;) {
      const { seats, absent, reason } = await roundWhen(boss, round, (now) =>
        /review_needed|finished/.test(now.reason),
      );
      expect(absent).toBeUndefined();
      if (reason === 'finished') return;
      const waiting = seats.filter(({ status }) => status === 'pending_review').map(({ seat_id }) => seat_id);
      const decisions = Object.fromEntries(waiting.map((id) => [id, withheld.includes(id) ? 'private' : 'publish']));
      await boss.call('decide_answers', { round_id: round.round_id, decisions });
    }
  }

  /** The markers in the last request that a member's model got in a round, except those of the member's own answers. */
  function marksSent(id, number) {
    const bodies = model.requests.filter(({ body }) => body?.tools?.length).map(({ body }) => JSON.stringify(body));
    const marks = bodies.map((body) => body.match(/(HINT|ANSWER)-\w+-\d|TASK-\d/g) ?? []);
    const last = marks.findLast((each) => each.findLast((mark) => mark.startsWith('HINT')) === `HINT-${id}-${number}`);
    return last.filter((mark) => !mark.startsWith(`ANSWER-${id}`));
  }

  await hold(1, 'parallel', ['grok']);
  const pid = await supervisorPid();
  process.kill(pid, 'SIGKILL');
  await untilGone([pid]);
  await hold(2, 'parallel');
  await hold(3, 'serial');

  for (const [place, id] of members.entries()) {
    const answers = (number, from) => from.filter((each) => each !== id).map((each) => `ANSWER-${each}-${number}`);
    const briefs = [
      ['TASK-1', `HINT-${id}-1`],
      [...answers(1, ['claude', 'codex']), 'TASK-2', `HINT-${id}-2`],
      [...answers(2, members), 'TASK-3', ...answers(3, members.slice(0, place)), `HINT-${id}-3`],
    ];
    for (const number of [1, 2, 3]) expect(marksSent(id, number)).toEqual(briefs.slice(0, number).flat());
  }
});
