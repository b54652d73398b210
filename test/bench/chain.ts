import assert from 'node:assert/strict';
import { plainOffice } from '../support/plain-office.ts';
import { directSeat } from './direct-seat.ts';
import { interleaved } from './measure.ts';

const steps = 10;
// A seat also obeys directives in the answers that it is given, so the answer has none.
const brief = '[[sleep 200]] [[say done]]';

/** Ten steps in a git repository, each on a new seat and `after` the step before it. */
export async function* chain() {
  await using office = await plainOffice();
  const { boss, project, env } = office;
  yield await interleaved('a chain of ten scripted steps / the ten turns alone', 1.1, {
    async ours() {
      let last;
      for (let step = 0; step < steps; step++) last = await boss.start(brief, { after: last && [last.invocation_id] });
      assert.equal((await boss.result(last)).output, 'done');
    },
    async baseline() {
      for (let step = 0; step < steps; step++) {
        using seat = await directSeat(project, env);
        await seat.turn(brief);
      }
    },
  });
}
