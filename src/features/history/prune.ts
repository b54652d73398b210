import { join } from 'node:path';
import { rm } from 'node:fs/promises';
import type { HistoryBounds, PrunedHistory } from '../../protocol/history-requests.ts';
import { messageOf, writeFailed } from '../../protocol/refusal.ts';
import { roomsIn } from '../../settings/home.ts';
import { compact, dueHistory, removeDueHistory, type Bounds, type Due } from '../../store/prune.ts';
import type { Database } from '../../store/sqlite.ts';
import { unitMs } from '../../text/duration.ts';
import type { Events } from '../../core/tasks/events.ts';
import { logFailure } from '../../core/log.ts';
import type { Rounds } from '../meetings/rounds.ts';
import type { Holds } from '../../core/seats/taken-over.ts';
import type { Tasks } from '../../core/tasks/tasks.ts';

interface Parts {
  home: string;
  database: Database;
  events: Events;
  tasks: Tasks;
  rounds: Rounds;
  holds: Holds;
}

interface Request extends HistoryBounds {
  isDryRun: boolean;
  /** The paths of the worktrees that go with it. */
  goneWorktrees: string[];
}

export function pruneHistory(parts: Parts, { days, keep, isDryRun, goneWorktrees }: Request): Promise<PrunedHistory> {
  const { database, tasks, rounds, holds } = parts;
  return rounds.exclusively(async () => {
    const busy = [...tasks.live.keys(), ...holds.taskIds];
    const bounds = { before: Date.now() - days * unitMs.d, keep, busy, goneWorktrees };
    return isDryRun ? tally(await dueHistory(database, bounds)) : remove(parts, bounds);
  });
}

async function remove({ home, database, events }: Parts, bounds: Bounds): Promise<PrunedHistory> {
  const due = await removeDueHistory(database, bounds).catch((error: unknown) => {
    throw writeFailed('The history could not be pruned', error);
  });
  const gone = due.filter(({ is_needed }) => !is_needed);
  events.emit('pruned', new Set(gone.map(({ id }) => id)));
  for (const { id } of gone.filter(({ kind }) => kind === 'meeting'))
    await rm(join(roomsIn(home), id), { recursive: true, force: true }).catch(logFailure);
  try {
    return { ...tally(due), freed_bytes: await compact(database) };
  } catch (error) {
    const warning = `The database could not be made smaller: ${messageOf(error)}. That takes free space of twice its size. New work reuses the room.`;
    return { ...tally(due), warning };
  }
}

function tally(due: Due[]): PrunedHistory {
  const going = (wanted: Due['kind']): number =>
    due.filter(({ kind, is_needed }) => kind === wanted && !is_needed).length;
  return { tasks: going('task'), meetings: going('meeting'), in_use: due.filter(({ is_needed }) => is_needed).length };
}
