import type { Client } from '../client/client.ts';
import { acknowledge, waitOnce } from '../client/waiting.ts';
import { limits } from '../protocol/limits.ts';
import { hasShortfall, type Round } from '../protocol/meeting.ts';
import { endedWell, fellShort } from '../protocol/status.ts';
import type { Invocation } from '../protocol/task.ts';

interface Options {
  onResult?: (result: Invocation) => void | Promise<void>;
  onRound?: (round: Round) => void;
  /** Also counts incomplete work, and work whose check was denied, as a failure. */
  isStrict?: boolean;
}

/**
 * Passes each result to its callback as it arrives, and returns the exit code. The code is 0 only if every task
 * succeeded and passed its check and review, and every round finished with all its members. A round that waits for
 * review counts as a result, because it cannot progress until somebody decides.
 */
export async function collectResults(
  client: Client,
  ids: string[] | undefined,
  { onResult, onRound, isStrict }: Options = {},
): Promise<number> {
  let code = 0;
  const answers = new Map<string | undefined, string>();
  for (let pending = ids; pending?.length !== 0;) {
    const { reply, delivery } = await waitOnce(client, { ids: pending, wait_seconds: limits.waitSeconds });
    for (const result of reply.updates.filter(({ reason }) => reason === 'finished')) {
      await onResult?.(result);
      if (hasFailed(result) || (isStrict && fellShort(result.outcome))) code = 1;
    }
    // Remember the answers: each is delivered only once, possibly before its round ends.
    for (const { message_id, output } of reply.rounds.flatMap(({ seats }) => seats))
      if (output !== undefined) answers.set(message_id, output);
    const resting = reply.rounds.filter(({ reason }) => reason === 'finished' || reason === 'review_needed');
    for (const round of resting) {
      onRound?.({
        ...round,
        seats: round.seats.map((seat) => ({
          ...seat,
          output: answers.get(seat.message_id),
          output_returned: undefined,
        })),
      });
      if (round.status !== 'finished' || round.absent || (isStrict && hasShortfall(round))) code = 1;
    }
    await acknowledge(client, delivery, true);
    const left = reply.pending_ids.filter((id) => !resting.some(({ round_id }) => round_id === id));
    if (pending || left.length === 0 || left.length < reply.pending_ids.length) pending = left;
  }
  return code;
}

function hasFailed({ status, outcome, check, candidates }: Invocation): boolean {
  if (candidates) return !endedWell(outcome);
  return status !== 'succeeded' || Boolean(check?.exit_code) || outcome === 'review_failed';
}
