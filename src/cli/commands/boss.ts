import { isDeepStrictEqual } from 'node:util';
import { hostNamed } from '../../hosts/hosts.ts';
import { Refusal } from '../../protocol/refusal.ts';
import { connect } from '../connect.ts';
import type { Context, ExitCode } from '../context.ts';
import { bossRequest } from '../pane-hosts.ts';
import { checkTerminal, openOwnRoom } from './room.ts';

export async function boss(context: Context, provider: string, args: string[]): ExitCode {
  const host = hostNamed(provider);
  checkTerminal(context);
  const client = connect(context);
  const card = await client.request('open_boss', bossRequest(context, host, process.cwd(), args));
  if (args.length > 0 && card.kind === 'boss' && !isDeepStrictEqual(args, card.args)) {
    throw new Refusal('seat_busy', `${host.id} already runs as a boss in this folder, with other arguments.`, {
      next: `\`seatmux boss ${host.id}\` returns to it. Quit that boss before you start another.`,
    });
  }
  return openOwnRoom(context, { client, opening: { boss: card } });
}
