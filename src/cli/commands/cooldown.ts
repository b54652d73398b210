import type { Cooldown } from '../../protocol/roster.ts';
import { shortDuration } from '../../text/duration.ts';
import { onMachine } from '../../text/on-machine.ts';
import { connect } from '../connect.ts';
import type { Context, ExitCode, JsonFlag } from '../context.ts';
import { print } from '../print/output.ts';
import { listTable } from '../print/table.ts';

export async function cooldown(
  context: Context,
  provider: string | undefined,
  flags: JsonFlag & { clear?: boolean; model?: string },
): ExitCode {
  const client = connect(context);
  if (flags.clear) {
    const { cleared } = await client.request('clear_cooldown', { provider, model: flags.model });
    const names = cleared.map((each) => [onMachine(each.provider, each), each.model].filter(Boolean).join(' '));
    return print(context, flags, cleared, `Cleared: ${names.join(', ') || 'nothing was cooling down'}.\n`);
  }
  const all = (await client.request('cooldowns', {})).filter(
    (each) => !provider || each.provider === provider.toLowerCase(),
  );
  const headings = ['PROVIDER', 'MODEL', 'FOR', 'ENDS', 'CAUSE'];
  print(context, flags, all, listTable(headings, all.map(rowOf), 'Nothing is cooling down.'));
}

function rowOf({ provider, machine, model, host, until, code, message }: Cooldown): string[] {
  const ends = until ? `in ${shortDuration(Date.parse(until) - Date.now())}` : 'when cleared';
  return [
    onMachine(provider, { machine }),
    model ?? 'all',
    host ? `bosses in ${host}` : 'all bosses',
    ends,
    `${code}: ${message}`,
  ];
}
