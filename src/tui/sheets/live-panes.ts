import type { TaskCard } from '../../protocol/room.ts';
import type { TranscriptEvent } from '../../protocol/transcript.ts';
import { Pane } from '../../render/pane.ts';
import type { Room } from '../room.ts';

/** The panes in view, each following its task. A task that nobody looks at costs nothing. */
export class LivePanes {
  private readonly open = new Map<string, { pane: Pane; unfollow: () => void }>();

  /** Events of the type `omitted` are not shown. */
  constructor(
    private readonly room: Room,
    private readonly omitted?: TranscriptEvent['type'],
  ) {}

  of({ invocation_id: invocationId, cwd }: TaskCard): Pane {
    const known = this.open.get(invocationId);
    if (known) return known.pane;
    const { room, omitted } = this;
    const pane = new Pane(cwd, room.palette, () => room.streamed());
    const unfollow = room.link.follow(invocationId, ({ reset, events }) =>
      pane.apply({ reset, events: events.filter(({ type }) => type !== omitted) }),
    );
    this.open.set(invocationId, { pane, unfollow });
    return pane;
  }

  keepOnly(invocationIds: string[]): void {
    for (const [id, { pane, unfollow }] of this.open) {
      if (invocationIds.includes(id)) continue;
      unfollow();
      pane.dispose();
      this.open.delete(id);
    }
  }
}
