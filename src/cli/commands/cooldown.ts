import type { Cooldown } from '../../protocol/roster.ts';
import { shortDuration } from '../../text/duration.ts';
import { onMachine } from '../../text/on-machine.ts';
import { connect } from '../connect.ts';
import type { Context, ExitCode, JsonFlag } from '../context.ts';
import { table } from '../print/table.ts';

export async function cooldown(
  context: Context,
  provider: string | undefined,
  flags: JsonFlag & { clear?: boolean; model?: string },
): ExitCode {
  const { stdout } = context;
  const client = connect(context);
  if (flags.clear) {
    const { cleared } = await client.request('clear_cooldown', { provider, model: flags.model });
    const names = cleared.map((each) => [onMachine(each.provider, each), each.model].filter(Boolean).join(' '));
    return void stdout.write(
      `${flags.json ? JSON.stringify(cleared) : `Cleared: ${names.join(', ') || 'nothing was cooling down'}.`}\n`,
    );
  }
  const all = (await client.request('cooldowns', {})).filter(
    (each) => !provider || each.provider === provider.toLowerCase(),
  );
  if (flags.json) stdout.write(`${JSON.stringify(all)}\n`);
  else if (all.length === 0) stdout.write('Nothing is cooling down.\n');
  else stdout.write(table([['PROVIDER', 'MODEL', 'FOR', 'ENDS', 'CAUSE'], ...all.map(rowOf)]));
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
