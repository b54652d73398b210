import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Flows } from '../../core/flows/flows.ts';
import { logFailure } from '../../core/log.ts';
import type { TakenOver } from '../../core/seats/taken-over.ts';
import type { Events } from '../../core/tasks/events.ts';
import { messagesOf } from '../../core/tasks/messages.ts';
import type { Tasks } from '../../core/tasks/tasks.ts';
import type { HistoryBounds, PrunedHistory } from '../../protocol/history.ts';
import { messageOf, writeFailed } from '../../protocol/refusal.ts';
import { roomsIn } from '../../settings/home.ts';
import { compact, dueHistory, removeDueHistory, type Bounds, type Due } from '../../store/prune.ts';
import type { Database } from '../../store/sqlite.ts';
import { unitMs } from '../../text/duration.ts';

/** A boss's chat gets at least this many days to receive its results, even if `days` is smaller. */
const leastDaysToReceive = 7;

type Request = HistoryBounds & Pick<Bounds, 'goneWorktrees'> & { isDryRun: boolean };

export class Pruner {
  constructor(
    private readonly home: string,
    private readonly database: Database,
    private readonly tasks: Tasks,
    private readonly takenOver: TakenOver,
    private readonly flows: Flows,
    private readonly events: Events,
  ) {}

  prune({ days, isDryRun, ...request }: Request): Promise<PrunedHistory> {
    const { database, tasks, takenOver, flows } = this;
    return flows.whilePaused(async () => {
      const ofFlows = await flows.uses();
      const live = tasks.liveRecords.flatMap(({ id, spec, result_from }) =>
        [id, messagesOf(spec), result_from ?? []].flat(),
      );
      const bounds = {
        ...request,
        before: Date.now() - days * unitMs.d,
        awaitedSince: Date.now() - Math.max(days, leastDaysToReceive) * unitMs.d,
        used: [...ofFlows, ...live, ...takenOver.taskIds],
      };
      return isDryRun ? tally(await dueHistory(database, bounds)) : this.remove(bounds);
    });
  }

  private async remove(bounds: Bounds): Promise<PrunedHistory> {
    const { home, database, events } = this;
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
      const warning = `The database could not be made smaller: ${messageOf(error)}. Shrinking it needs free disk space of twice its size. New work reuses the space that was freed inside it.`;
      return { ...tally(due), warning };
    }
  }
}

function tally(due: Due[]): PrunedHistory {
  const going = (wanted: Due['kind']): number =>
    due.filter(({ kind, is_needed }) => kind === wanted && !is_needed).length;
  return { tasks: going('task'), meetings: going('meeting'), in_use: due.filter(({ is_needed }) => is_needed).length };
}
