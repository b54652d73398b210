// The record: one file of JSON lines in which the seats, the checks and the seats' commits note what they really did.
// seatmux never reads or writes it.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Usage } from '../../src/protocol/task.ts';
import type { Sandbox } from '../support/sandbox.ts';

export interface Turn {
  type: 'turn';
  seat: string;
  folder: string;
  beganAt: number;
  /** `answer`, `usage` and `work` are set if the turn finished. The seat notes them just before it replies. */
  answer?: string;
  usage?: Usage;
  /** The state in which the turn left the work: `broken`, `rough` or `good`. */
  work?: string;
  /** Set just after the seat has replied. */
  repliedAt?: number;
  failure?: string;
  failedAt?: number;
}

/** A check that ran to its end, in a worktree or in a landing's own checkout. */
export interface Check {
  type: 'check';
  token: string;
  folder: string;
  work: string;
  commit: string;
  /** Identifies the run of the supervisor that started the check. */
  supervisor: string;
  /** Whether the base branch already had the work. */
  hasLanded: boolean;
}

export interface Commit {
  type: 'commit';
  token: string;
  commit: string;
}

export type Entry = Turn | Check | Commit;

export const recordOf = ({ root }: Sandbox) => join(root, 'record.jsonl');

/** The settings of a provider whose seats add their turns to the record. */
export function recordingProvider(box: Sandbox, env = {}) {
  const command = [process.execPath, fileURLToPath(new URL('recording-seat.mjs', import.meta.url))];
  return { protocol: 'acp', command, env: { ...env, SOAK_RECORD: recordOf(box) } };
}

/** Returns the entries, oldest first. A turn's several lines are joined at the place of its first line. */
export function readRecord(box: Sandbox): Entry[] {
  const entries = new Map<string | number, Entry>();
  for (const [index, line] of readFileSync(recordOf(box), 'utf8').split('\n').filter(Boolean).entries()) {
    const { turn: key = index, ...facts } = JSON.parse(line);
    entries.set(key, { ...entries.get(key), ...facts });
  }
  return [...entries.values()];
}
