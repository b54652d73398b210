import { closeSync, openSync, writeSync } from 'node:fs';
import { serve } from '../../daemon/serve.ts';
import { Refusal } from '../../protocol/refusal.ts';
import type { StartReport } from '../../protocol/start-report.ts';
import { unusable } from '../../settings/home.ts';
import { nativeFaults } from '../../settings/native-modules.ts';
import type { Context, ExitCode } from '../context.ts';

/** The supervisor's own process. A client starts it, and reads its stdout to the end. */
export async function supervise({ home, install }: Context): ExitCode {
  try {
    const [fault] = nativeFaults(install).values();
    if (fault) throw fault;
    const isServing = await serve(home, install);
    tell({ ready: true });
    if (isServing) await new Promise(() => {});
  } catch (error) {
    console.error(error);
    // An error with a `code` comes from the system or from SQLite, so report it as a problem with the home.
    const isHomeError = !(error instanceof Refusal) && error instanceof Error && 'code' in error;
    tell((isHomeError ? unusable(home, error) : Refusal.from(error)).toJSON());
    return 1;
  }
}

function tell(report: StartReport): void {
  try {
    writeSync(1, JSON.stringify(report));
  } catch {
    // The client has exited. Keep running, because other clients may still connect.
  }
  closeSync(1);
  openSync('/dev/null', 'w');
}
