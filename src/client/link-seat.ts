import type { RoomUpdate, TaskCard } from '../protocol/room.ts';
import type { RoomLink } from './room-link.ts';

/** A link that hears only of the seat on which `latest` is the last task: that task, later ones, and their prompts. */
export function linkSeat(link: RoomLink, latest: TaskCard): RoomLink {
  let last = latest;
  const ids = new Set<string>();

  function narrowed(update: RoomUpdate): RoomUpdate {
    const tasks = update.tasks.filter(({ seat_id }) => seat_id === latest.seat_id);
    // A snapshot leaves out old tasks.
    if (update.reset && tasks.length === 0) tasks.push(last);
    for (const task of tasks) {
      ids.add(task.invocation_id);
      if (task.created_at >= last.created_at) last = task;
    }
    return {
      ...update,
      tasks,
      meetings: [],
      opened: update.opened.filter(({ invocation_id }) => ids.has(invocation_id)),
    };
  }

  return {
    ...link,
    watch: (onUpdate, onState) => link.watch((update) => onUpdate(narrowed(update)), onState),
    onAlert: (listener) => link.onAlert((alert) => void (ids.has(alert.invocation_id ?? '') && listener(alert))),
  };
}
