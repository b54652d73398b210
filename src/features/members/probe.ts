// Starts a CLI, asks it something, and ends it. No brief is sent, so it spends no tokens.
import { setTimeout as delay } from 'node:timers/promises';
import type { SeatPlan } from '../../core/seats/seat-plan.ts';
import { SeatProcess } from '../../core/seats/seat-process.ts';
import { newId } from '../../protocol/ids.ts';
import { messageOf, Refusal } from '../../protocol/refusal.ts';
import type { Thread } from '../../providers/provider.ts';
import { abridged } from '../../text/bytes.ts';
import { maskFor } from '../../text/mask.ts';

export const probeMs = 30_000;
const tidyMs = 3000;

/** Calls `ask` once the handshake is over. If the CLI fails, exits or is too slow, this refuses with the cause. */
export async function probe<Answer>(plan: SeatPlan, ask: (thread: Thread) => Promise<Answer>): Promise<Answer> {
  const { id, advice } = plan.provider;
  let resolve!: (answer: Answer) => void;
  let fail!: (message: string, isLogin?: boolean) => void;
  const answer = new Promise<Answer>((resolveAnswer, reject) => {
    resolve = resolveAnswer;
    fail = (message, isLogin) => {
      const next = isLogin ? advice.login : `Run ${id} by hand to see why, and update it if it is old.`;
      reject(new Refusal('provider_failed', abridged(maskFor(plan.env)(message), 600), { next }));
    };
  });
  let step = 'finish its handshake';
  const seat = await SeatProcess.start(newId(), plan, (event) => {
    if (event.type === 'exited') fail(event.account);
    if (event.type !== 'finished') return;
    const { outcome } = event;
    if ('message' in outcome) return fail(outcome.message, outcome.status === 'blocked');
    step = 'answer';
    ask(seat.thread).then(resolve, (error: unknown) => fail(messageOf(error)));
  });
  const timer = setTimeout(() => fail(`The CLI did not ${step} within ${probeMs / 1000} seconds.`), probeMs);
  seat.thread.probe();
  try {
    return await answer;
  } finally {
    clearTimeout(timer);
    if (plan.request.resume === undefined && seat.child.isAlive()) await briefly(seat.thread.discard?.());
    await seat.child.end();
    // Wait for the clean-up here, because a shell command of seatmux exits as soon as it has its answer.
    await briefly(seat.filesRemoved);
  }
}

/** Waits a short time for a clean-up, and ignores its failure. At worst an empty thread or a folder stays behind. */
async function briefly(tidying: Promise<unknown> | undefined): Promise<void> {
  await Promise.race([tidying?.catch(() => {}), delay(tidyMs, undefined, { ref: false })]);
}
