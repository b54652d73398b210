// Tracks Grok's work that has no reply: background subagents, and stray turns that Grok starts on its own.
// Grok starts one when a steer arrives with no turn running, and when a background command or subagent ends.
import * as z from 'zod';
import type { Link } from './dialect.ts';
import type { Reply } from './messages.ts';

/** The turn of a `session/prompt` has a bare UUID, and any other turn a prefix that names its cause. */
const strayId = z.string().regex(/^(?![\da-f]{8}-[\da-f]{4}-)/);
const queueSchema = z.object({ sessionId: z.string(), runningPromptId: strayId });
const noticeSchema = z.object({
  update: z.discriminatedUnion('sessionUpdate', [
    z.object({ sessionUpdate: z.enum(['subagent_spawned', 'subagent_finished']), subagent_id: z.string() }),
    z.object({
      sessionUpdate: z.literal('turn_completed'),
      prompt_id: strayId,
      stop_reason: z.string(),
      usage: z.unknown().optional(),
    }),
  ]),
});

export class Strays {
  /** The ids of subagents and of stray turns. */
  private readonly running = new Set<string>();
  private readonly replies: Reply[] = [];
  private onEnd?: () => void;

  /** Returns whether a stray turn has just begun. */
  hear(method: string, params: unknown, link: Link): boolean {
    if (method === '_x.ai/queue/changed') {
      const queue = queueSchema.safeParse(params).data;
      if (!queue || queue.sessionId !== link.sessionId() || this.running.has(queue.runningPromptId)) return false;
      this.running.add(queue.runningPromptId);
      return true;
    }
    const update = method === '_x.ai/session_notification' ? noticeSchema.safeParse(params).data?.update : undefined;
    if (update?.sessionUpdate === 'turn_completed') {
      const { stop_reason: stopReason, prompt_id, usage } = update;
      // A turn that was cancelled between tasks belongs to no task.
      if (this.end(prompt_id) && stopReason !== 'cancelled')
        this.replies.push({ stopReason, _meta: { prompt_id, usage } });
    } else if (update?.sessionUpdate === 'subagent_spawned') {
      this.running.add(update.subagent_id);
    } else if (update) {
      this.end(update.subagent_id);
    }
    return false;
  }

  async settle(link: Link): Promise<Reply[]> {
    for (;;) {
      // Grok answers in order, so any stray turn has been announced by the time this reply arrives.
      await link.request('_x.ai/session/info').catch(() => {});
      if (this.running.size === 0) return this.replies.splice(0);
      await new Promise<void>((resolve) => (this.onEnd = resolve));
    }
  }

  private end(id: string): boolean {
    this.onEnd?.();
    return this.running.delete(id);
  }
}
