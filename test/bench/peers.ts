import assert from 'node:assert/strict';
import { execa } from 'execa';
import { builtCommand } from '../support/command.ts';
import { fixture, newerNode } from '../support/fixture.ts';
import { plainOffice } from '../support/plain-office.ts';
import { interleaved } from './measure.ts';

const answer = 'the benchmark answer';
const brief = `[[say ${answer}]]`;

/** `seatmux run` beside acpx, on Grok: it speaks ACP itself, so acpx needs no adapter. Both keep a thread's process warm. */
export async function* peers() {
  await using office = await plainOffice();
  const options = { env: office.env, extendEnv: false, cwd: office.project, stdin: 'ignore' };
  const acpx = (...args) =>
    execa(
      newerNode,
      [fixture('clis/node_modules/.bin/acpx'), '--agent', 'grok agent --no-leader stdio', ...args],
      options,
    );
  const seatmux = (...args) => execa(builtCommand[0], [builtCommand[1], 'run', 'grok', ...args], options);
  const answered = (run) => async () => assert.match((await run()).stdout, new RegExp(answer));

  yield await interleaved('`seatmux run` / `acpx exec`: a first task', 0.5, {
    ours: answered(() => seatmux(brief)),
    baseline: answered(() => acpx('exec', brief)),
  });
  const { session_id } = JSON.parse((await seatmux(brief, '--json')).stdout);
  await acpx('sessions', 'new');
  try {
    yield await interleaved('`seatmux run --resume` / `acpx prompt`: a follow-up', 0.5, {
      ours: answered(() => seatmux(brief, '--resume', session_id)),
      baseline: answered(() => acpx('prompt', brief)),
    });
  } finally {
    await acpx('sessions', 'close');
  }
}
