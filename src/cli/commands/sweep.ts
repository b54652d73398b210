import { endTree } from '../../process/end-tree.ts';
import { supervisorVariable } from '../../process/marker.ts';
import { removeSandboxFiles } from '../../process/sandbox/leftovers.ts';
import type { Context, ExitCode } from '../context.ts';

/** What the watchdog runs once its supervisor is gone. Each of `processes` is the pid of a seat, or the id of a sighting. */
export async function sweep({ home }: Context, runId: string, processes: string[]): ExitCode {
  const leaders = processes.map(Number).filter((pid) => pid > 1);
  await endTree({ marker: `${supervisorVariable}=${runId}`, leaders, seen: processes });
  removeSandboxFiles(home.scratch, runId);
}
