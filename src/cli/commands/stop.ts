import { once } from 'node:events';
import { connect } from '../connect.ts';
import type { Context, ExitCode } from '../context.ts';

export async function stop(context: Context, { force }: { force?: boolean }): ExitCode {
  const client = connect(context);
  const gone = once(client, 'disconnected');
  const stopped = await client.requestIfRunning('stop', { force });
  if (!stopped) return void context.stdout.write('No supervisor is running.\n');
  await gone;
  const { interrupted } = stopped;
  context.stdout.write(`Stopped.${interrupted.length > 0 ? ` Interrupted: ${interrupted.join(', ')}.` : ''}\n`);
}
