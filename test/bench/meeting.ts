import assert from 'node:assert/strict';
import { holdRound, membersNamed } from '../support/meeting.ts';
import { plainOffice } from '../support/plain-office.ts';
import { interleaved } from './measure.ts';

const brief = '[[sleep 1000]] [[say done]]';

/** A parallel round of eight warm scripted seats, against one of them at the same work alone. */
export async function* meetingOverhead() {
  await using office = await plainOffice({ max_running: 9 });
  const { boss, project } = office;
  const seats = Array.from({ length: 8 }, (_, index) => `member-${index}`);
  const { group_id } = await boss.call('run_round', { cwd: project, members: membersNamed(...seats) });
  const { session_id } = await boss.run(brief, { access: 'read' });
  const instructions = Object.fromEntries(seats.map((id) => [id, brief]));
  yield await interleaved('a parallel round of eight / one such task', 1.15, {
    async ours() {
      const { answers } = await holdRound(boss, { group_id, seats, instructions, prompt: 'Go.' });
      assert.equal(Object.keys(answers).length, seats.length);
    },
    baseline: () => boss.run(brief, { session_id, access: 'read' }),
  });
}
