import type { RoomLink } from '../../client/room-link.ts';
import type { TaskCard } from '../../protocol/room.ts';
import type { Palette } from '../../render/palette.ts';
import { Pane } from '../../render/pane.ts';

/** The panes on screen, each following its task. A task that nobody looks at costs nothing. */
export class LivePanes {
  private readonly open = new Map<string, { pane: Pane; unfollow: () => void }>();

  constructor(
    private readonly link: Pick<RoomLink, 'follow'>,
    private readonly palette: Palette,
    private readonly onChange: () => void,
  ) {}

  of({ invocation_id: invocationId, cwd }: TaskCard): Pane {
    const known = this.open.get(invocationId);
    if (known) return known.pane;
    const pane = new Pane(cwd, this.palette, this.onChange);
    this.open.set(invocationId, { pane, unfollow: this.link.follow(invocationId, (update) => pane.apply(update)) });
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
