// The sandbox puts files outside the seatmux home. A list of them lets the watchdog or the next supervisor remove
// what a killed supervisor has left.
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { removePlaceholder } from './placeholders.ts';

/** Under /var/tmp, because a socket's path has to be short, and the usual temp folder is writable in the sandbox. */
export const proxyFolderPrefix = '/var/tmp/seatmux-proxy-';

const listPrefix = 'sandbox-files-';
const listSchema = z.object({
  placeholders: z.array(
    z.object({ path: z.string(), excluded: z.object({ file: z.string(), lines: z.string() }).optional() }),
  ),
  proxyFolders: z.array(z.string().startsWith(proxyFolderPrefix)),
});
export type SandboxFiles = z.infer<typeof listSchema>;

export function listSandboxFiles(scratch: string, runId: string, files: SandboxFiles): void {
  try {
    writeFileSync(join(scratch, listPrefix + runId), JSON.stringify(files));
  } catch {
    // Ignored: only the clean-up after a crash needs this list.
  }
}

/** Removes the listed files of one supervisor run, or of every earlier run if `runId` is omitted. */
export function removeSandboxFiles(scratch: string, runId = ''): void {
  try {
    for (const name of readdirSync(scratch).filter((each) => each.startsWith(listPrefix + runId))) {
      const text = readFileSync(join(scratch, name), 'utf8');
      rmSync(join(scratch, name));
      const { placeholders, proxyFolders } = listSchema.parse(JSON.parse(text));
      placeholders.forEach(removePlaceholder);
      for (const folder of proxyFolders) rmSync(folder, { recursive: true, force: true });
    }
  } catch {
    // There is no list, the crash cut it short, or the watchdog has just taken it.
  }
}
