import { endTree } from '../../process/end-tree.ts';
import { supervisorVariable } from '../../process/marker.ts';
import type { Context, ExitCode } from '../context.ts';

/** What the watchdog runs once its supervisor is gone. */
export async function sweep(_: Context, runId: string, seatPids: string[]): ExitCode {
  await endTree({ marker: `${supervisorVariable}=${runId}`, leaders: seatPids.map(Number).filter((pid) => pid > 1) });
}
