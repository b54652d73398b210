import { isDeepStrictEqual } from 'node:util';
import type { TaskCard } from '../../protocol/room.ts';
import { differsVisibly, type TranscriptEvent } from '../../protocol/transcript.ts';
import { Pane } from '../../render/pane.ts';
import type { Room } from '../room.ts';

/** The panes in view, each following its task. A task that nobody looks at costs nothing. */
export class LivePanes {
  private readonly open = new Map<string, { pane: Pane; closing: TranscriptEvent[]; unfollow: () => void }>();

  /** Events of the type `omitted` are not shown. */
  constructor(
    private readonly room: Room,
    private readonly omitted?: TranscriptEvent['type'],
  ) {}

  /** `closing` comes after the transcript of a task that has ended. An end in it replaces the task's own. */
  of({ invocation_id: invocationId, cwd }: TaskCard, closing: TranscriptEvent[] = []): Pane {
    const known = this.open.get(invocationId);
    if (known && isDeepStrictEqual(known.closing, closing)) return known.pane;
    this.close(invocationId);
    const { room } = this;
    const omitted = closing.at(-1)?.type === 'ended' ? 'ended' : this.omitted;
    const pane = new Pane(cwd, room.palette, () => room.streamed());
    const unfollow = room.link.follow(invocationId, ({ reset, events }) => {
      const { context } = pane;
      pane.apply({ reset, events: [...events.filter(({ type }) => type !== omitted), ...(reset ? closing : [])] });
      if (differsVisibly(context, pane.context)) room.changed('soon');
    });
    this.open.set(invocationId, { pane, closing, unfollow });
    return pane;
  }

  keepOnly(invocationIds: string[]): void {
    for (const id of this.open.keys()) if (!invocationIds.includes(id)) this.close(id);
  }

  private close(invocationId: string): void {
    const known = this.open.get(invocationId);
    known?.unfollow();
    known?.pane.dispose();
    this.open.delete(invocationId);
  }
}
