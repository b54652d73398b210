import type { RoomLink } from '../client/room-link.ts';
import type { OpenPrompt } from '../protocol/prompt.ts';
import type { RoomUpdate, TaskCard } from '../protocol/room.ts';

/** Must not reject. `closed` aborts once the prompt has been answered or withdrawn. */
export type PromptHandler = (prompt: OpenPrompt, task: TaskCard, closed: AbortSignal) => Promise<void>;

/** Gives each prompt to `handle` once, one at a time. A reconnect neither repeats a prompt nor loses one. */
export function watchPrompts(link: RoomLink, handle: PromptHandler, onUpdate?: (update: RoomUpdate) => void): void {
  const cards = new Map<string, TaskCard>();
  const open = new Map<string, AbortController>();
  let queue = Promise.resolve();

  link.watch(
    (update) => {
      const { reset, tasks, opened, closed } = update;
      onUpdate?.(update);
      for (const task of tasks) cards.set(task.invocation_id, task);
      const gone = reset ? [...open.keys()].filter((id) => !opened.some(({ prompt_id }) => prompt_id === id)) : [];
      for (const prompt of opened) {
        const task = cards.get(prompt.invocation_id);
        if (!task || open.has(prompt.prompt_id)) continue;
        const controller = new AbortController();
        open.set(prompt.prompt_id, controller);
        queue = queue.then(() => (controller.signal.aborted ? undefined : handle(prompt, task, controller.signal)));
      }
      for (const id of [...gone, ...closed.map(({ prompt_id }) => prompt_id)]) open.get(id)?.abort();
    },
    () => {},
  );
}
