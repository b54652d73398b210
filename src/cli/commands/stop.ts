import { once } from 'node:events';
import { writeFile } from 'node:fs/promises';
import { setTimeout as delay } from 'node:timers/promises';
import { patience, Silence, supervisorProcess } from '../../client/silence.ts';
import { connect, hasSeatMarker } from '../connect.ts';
import type { Context, ExitCode } from '../context.ts';

export async function stop(context: Context, { force }: { force?: boolean }): ExitCode {
  const isForced = force && !(await hasSeatMarker(context));
  const said = await (isForced ? stopByAnyMeans(context) : askToStop(context, force));
  context.stdout.write(`${said}\n`);
}

async function askToStop(context: Context, force: boolean | undefined): Promise<string> {
  const client = connect(context, patience.look);
  const gone = once(client, 'disconnected');
  const stopped = await client.requestIfRunning('stop', { force });
  if (!stopped) return 'No supervisor is running.';
  await gone;
  const { interrupted } = stopped;
  return `Stopped.${interrupted.length > 0 ? ` Interrupted: ${interrupted.join(', ')}.` : ''}`;
}

/**
 * Resumes a suspended supervisor first, so that it can end its tasks cleanly. If the supervisor must be killed, its
 * watchdog ends the seats.
 */
async function stopByAnyMeans(context: Context): Promise<string> {
  const supervisor = await supervisorProcess(context.home);
  if (supervisor?.isSuspended) process.kill(supervisor.pid, 'SIGCONT');
  try {
    return await askToStop(context, true);
  } catch (error) {
    if (!(error instanceof Silence) || error.pid === undefined) throw error;
    // A full disk must not keep the supervisor alive.
    await writeFile(context.home.stopped, '', { mode: 0o600 }).catch(() => {});
    process.kill(error.pid, 'SIGKILL');
    for (let tenths = 0; (await supervisorProcess(context.home))?.pid === error.pid; tenths++) {
      if (tenths === patience.look * 10) throw error;
      await delay(100);
    }
    return `Stopped. The supervisor (pid ${error.pid}) did not answer and was killed, so its tasks are interrupted.`;
  }
}
