import type { Hit } from '../../protocol/history.ts';
import { troubleOf } from '../../protocol/refusal.ts';
import type { Scrollable } from '../../render/viewport.ts';
import type { Room } from '../room.ts';
import { ScrollArea } from '../sheets/scroll-area.ts';
import { idOf } from './hits.ts';
import { noteContent, previewContent, type PreviewWithCost } from './record-content.ts';

/** The preview of the selected hit. Only one request runs at a time, so holding a key does not pile up requests. */
export class Previews {
  readonly area = new ScrollArea();
  private loaded?: { id: string; version: string; preview: PreviewWithCost | string };
  private laid?: { key: string; content: Scrollable };
  private isReading = false;

  constructor(private readonly room: Room) {}

  content(hit: Hit, columns: number): Scrollable {
    const { loaded, room } = this;
    const id = idOf(hit);
    const version = `${id} ${'group_id' in hit ? hit.updated_at : hit.status}`;
    if (loaded?.version !== version) void this.read(id, version);
    const preview = loaded?.id === id ? loaded.preview : undefined;
    if (typeof preview === 'string') return noteContent(preview, columns, room.palette);
    const key = `${version} ${columns}`;
    if (this.laid?.key !== key) this.laid = { key, content: previewContent(hit, preview, columns, room.palette) };
    return this.laid.content;
  }

  forget(): void {
    this.loaded = this.laid = undefined;
  }

  private async fetch(id: string): Promise<PreviewWithCost> {
    const { link } = this.room;
    const preview = await link.request('preview', { id });
    if (!('minutes' in preview)) return preview;
    // Ask for the timeline past its last round, which returns only the facts about the whole meeting.
    const { cost } = await link.request('timeline', { group_id: id, since_round: Number.MAX_SAFE_INTEGER });
    return { ...preview, cost };
  }

  private async read(id: string, version: string): Promise<void> {
    if (this.isReading || this.room.state.link.state !== 'connected') return;
    this.isReading = true;
    const preview = await this.fetch(id).catch(troubleOf);
    this.loaded = { id, version, preview };
    this.laid = undefined;
    this.isReading = false;
    this.room.changed();
  }
}
