import { connect } from '../connect.ts';
import type { Context, ExitCode } from '../context.ts';
import { checkTerminal, openRoom } from './room.ts';

export async function attach(context: Context, id: string): ExitCode {
  checkTerminal(context);
  const client = connect(context);
  return openRoom(context, { client, opening: { seat: await client.request('seat_card', { invocation_id: id }) } });
}
