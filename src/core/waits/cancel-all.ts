import { Refusal } from '../../protocol/refusal.ts';
import type { Result } from '../../protocol/requests.ts';
import type { Caller } from '../caller.ts';
import type { Flows } from '../flows/flows.ts';
import type { Scheduler } from '../tasks/scheduler.ts';
import type { Tasks } from '../tasks/tasks.ts';
import type { Waits } from './waits.ts';

interface Parts {
  scheduler: Scheduler;
  tasks: Tasks;
  flows: Flows;
  waits: Waits;
}

/** Cancels the unfinished work of every workspace. No task gets a slot meanwhile. */
export function cancelAll(parts: Parts, caller: Caller): Promise<Result<'cancel_all'>> {
  const { scheduler, tasks, flows, waits } = parts;
  if (caller.kind === 'boss')
    throw new Refusal('not_yours', "A boss cannot cancel other chats' work.", { next: 'Cancel your own by its ids.' });
  const tried = new Set<string>();
  const cancelled: string[] = [];
  const failures: unknown[] = [];
  const cancel = async (id: string): Promise<void> => {
    tried.add(id);
    try {
      const { task, round } = (await waits.cancel(caller, { id, max_bytes: 2000 })).reply;
      if ((task ?? round)?.status === 'cancelled') cancelled.push(id);
    } catch (error) {
      failures.push(error);
    }
  };
  const isAtWork = (id: string): boolean => tasks.liveRecords.some((task) => (task.owner?.part_of ?? task.id) === id);

  return scheduler.whilePaused(async () => {
    // A flow may start a new task when one ends, so repeat until nothing is left.
    for (;;) {
      await flows.settled();
      const left = (await unfinishedWork(parts)).filter((id) => !tried.has(id));
      if (left.length === 0) break;
      // Cancel waiting work first, newest first. A pipeline is newer than its dependencies, so this order keeps it from
      // ending as `dependency_failed`.
      for (const id of left) if (!isAtWork(id)) await cancel(id);
      await Promise.all(left.filter((id) => !tried.has(id)).map(cancel));
    }
    if (failures.length > 0) throw failures[0];
    return { cancelled };
  });
}

/** The ids that `cancel` takes, beginning with the newest pipeline. Only pipelines wait for other work. */
async function unfinishedWork({ tasks, flows }: Parts): Promise<string[]> {
  const pending = await Promise.all(
    flows.open.flatMap(({ pending }) => pending?.id ?? []).map(async (id) => ({ id, subjects: await flows.find(id) })),
  );
  const ofFlows = pending.filter(({ subjects }) => !subjects.some(({ isEndless }) => isEndless)).map(({ id }) => id);
  const ranks = new Map([...tasks.heads.keys()].map((id, index) => [id, index]));
  const own = tasks.liveRecords.filter(({ owner }) => !owner?.part_of).map(({ id }) => id);
  return [...new Set([...ofFlows, ...own])].sort((a, b) => (ranks.get(b) ?? -1) - (ranks.get(a) ?? -1));
}
