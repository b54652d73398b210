import { endTree } from '../../process/end-tree.ts';
import { supervisorVariable } from '../../process/marker.ts';
import { removeSandboxFiles } from '../../process/sandbox/leftovers.ts';
import type { Context, ExitCode } from '../context.ts';

/**
 * The watchdog runs this after its supervisor is gone. Each of `processes` is a seat's pid, or the id of a descendant
 * that sightings.ts recorded.
 */
export async function sweep({ home }: Context, runId: string, processes: string[]): ExitCode {
  const leaders = processes.map(Number).filter((pid) => pid > 1);
  await endTree({ marker: `${supervisorVariable}=${runId}`, leaders, seen: processes });
  removeSandboxFiles(home.scratch, runId);
}
