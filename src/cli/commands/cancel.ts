import { stateOf } from '../../protocol/status.ts';
import { connect } from '../connect.ts';
import type { Context, ExitCode, JsonFlag } from '../context.ts';
import { print } from '../print/output.ts';

export async function cancel(context: Context, id: string | undefined, { json }: JsonFlag): ExitCode {
  if (id === undefined) return cancelAll(context, { json });
  const { invocation, round } = (await connect(context).request('cancel', { id })).reply;
  const [name, status] = round
    ? [round.round_id, round.status]
    : [invocation?.invocation_id, invocation && stateOf(invocation)];
  const summary = status === 'cancelled' ? `Cancelled ${name}.` : `${name} had already ended: ${status}.`;
  print(context, { json }, round ?? invocation, `${summary}\n`);
}

/** Starts a supervisor if none is running, because a waiting pipeline can outlive its supervisor. */
async function cancelAll(context: Context, flags: JsonFlag): ExitCode {
  const reply = await connect(context).request('cancel_all', {});
  const lines = reply.cancelled.map((id) => `Cancelled ${id}.\n`).join('');
  print(context, flags, reply, lines || 'There is nothing to cancel.\n');
}
