import { readFileSync, writeFileSync } from 'node:fs';
import { processTable, type ProcessRow } from './process-table.ts';

/** Writes the start time with the pid, so that a file left by a crash never matches a process that reused the pid. */
export async function writePidFile(file: string): Promise<void> {
  const self = await processTable.one(process.pid);
  writeFileSync(file, `${process.pid}\n${self?.started}\n`, { mode: 0o600 });
}

/** The process that wrote the file, if it still runs. */
export async function processOfPidFile(file: string): Promise<ProcessRow | undefined> {
  try {
    const [pid, started] = readFileSync(file, 'utf8').split('\n');
    const row = await processTable.one(Number(pid));
    return row?.started === started ? row : undefined;
  } catch {
    return undefined;
  }
}
