// An image belongs to an entry, and a member gets it with that entry, even a member that first answers in a later
// round.
import type { Caller } from '../../core/caller.ts';
import type { Machines } from '../../core/machines.ts';
import { memberNamed } from '../../core/roster/members.ts';
import { checkNeeds } from '../../core/roster/needs.ts';
import { readImages, type NewImage } from '../../core/tasks/images.ts';
import { limits } from '../../protocol/limits.ts';
import type { Params } from '../../protocol/requests.ts';
import type { Settings } from '../../settings/schema.ts';
import type { EntryRecord, MeetingRecord } from '../../store/meetings.ts';
import type { StoredImage } from '../../store/tasks.ts';
import { failAbout } from './opening.ts';

/** Reads a request's images, and refuses them if a member who is to answer cannot see them. */
export async function imagesFor(
  { images = [], seats = [] }: Pick<Params<'round'>, 'images' | 'seats'>,
  { members }: Pick<MeetingRecord, 'members'>,
  caller: Caller,
  settings: Settings,
  machines: Machines,
): Promise<NewImage[]> {
  if (images.length === 0) return [];
  for (const { id, provider } of members.filter(({ id }) => seats.includes(id))) {
    try {
      checkNeeds(memberNamed(settings, provider).provider, ['images']);
    } catch (error) {
      failAbout(id, error);
    }
  }
  return readImages(images, [machines.local], caller.env);
}

/** The newest images of these entries that fit one brief, oldest first. */
export function imagesThatFit(entries: EntryRecord[]): StoredImage[] {
  const newest = entries.flatMap(({ images = [] }) => images).slice(-limits.images);
  const bytesFrom = (start: number): number => newest.slice(start).reduce((sum, { bytes }) => sum + bytes, 0);
  return newest.filter((_, index) => bytesFrom(index) <= limits.allImagesBytes);
}
