import { memberNamed } from '../../core/roster/members.ts';
import { newFence } from '../../core/tasks/brief.ts';
import { limits } from '../../protocol/limits.ts';
import { instructionsId } from '../../protocol/meeting.ts';
import type { Settings } from '../../settings/schema.ts';
import type { MemberRecord, RoundRecord, RunRecord } from '../../store/meetings.ts';
import type { StoredImage } from '../../store/tasks.ts';
import { authorNames } from '../../text/authors.ts';
import { fairShares } from '../../text/bytes.ts';
import { preambles } from '../../text/preamble.ts';
import type { MeetingChange } from './change.ts';
import { authorOfEntry } from './entries.ts';
import { imagesThatFit } from './images.ts';

/** A member's brief has only the entries that it has not seen. Each is fenced, so that no text can forge its author. */
export async function briefFor(
  change: MeetingChange,
  round: RoundRecord,
  run: RunRecord,
  member: MemberRecord,
  settings: Settings,
): Promise<{ brief: string; shownBrief: string; warnings: string[]; attached?: StoredImage[] }> {
  const { meeting } = change;
  const { from = 0, to = 0 } = run.input ?? {};
  const isOwnAnswer = ({ kind, seat }: { kind: string; seat?: string }): boolean =>
    kind === 'answer' && seat === member.id;
  const entries = (await change.entriesAt(from, to)).filter((entry) => !isOwnAnswer(entry));
  const instructions = run.has_instructions
    ? (await change.page(instructionsId(round.id, member.id))).output
    : undefined;
  const shares = fairShares(
    entries.map(({ bytes }) => bytes),
    limits.briefBytes - Buffer.byteLength(instructions ?? ''),
  );
  const pages = await Promise.all(
    entries.map(({ text_id, bytes }, index) =>
      change.page(text_id, 0, shares[index] === bytes ? Infinity : shares[index]),
    ),
  );

  const attached = memberNamed(settings, member.provider).provider.abilities.images ? imagesThatFit(entries) : [];
  const leftOut = entries.flatMap(({ images = [] }) => images).length - attached.length;

  const words = preambles[settings.language].meeting;
  const fence = newFence('entry');
  const blocks = entries.map((entry, index) => {
    const { output = '', next_offset } = pages[index] ?? {};
    const cut: Record<string, string> =
      next_offset === undefined ? {} : { cut: `after ${next_offset} of ${entry.bytes} bytes` };
    return fence.around(output, {
      kind: entry.kind,
      round: entry.round,
      author: authorOfEntry(entry),
      message_id: entry.message_id,
      ...cut,
      ...(entry.images && { images: placesOf(entry.images, attached) }),
    });
  });
  const everybody = meeting.members.map(({ id, role }) => (role ? `${id} (${JSON.stringify(role)})` : id)).join(', ');
  const own =
    instructions === undefined
      ? []
      : [words.instructions, fence.around(instructions, { kind: 'instructions', author: authorNames[round.by] })];
  const isCut = pages.some(({ next_offset }) => next_offset !== undefined);
  const task = pages[entries.findLastIndex(({ kind }) => kind === 'task')]?.output;
  return {
    brief: [
      words.member(member.id, everybody),
      words.record(fence.tag),
      ...blocks,
      ...own,
      words.turn(round.number),
    ].join('\n\n'),
    shownBrief: [task, instructions].filter(Boolean).join('\n\n'),
    attached: attached.length > 0 ? attached : undefined,
    warnings: [
      isCut &&
        `The entries that this member had not seen exceeded ${limits.briefBytes / 2 ** 20} MiB, so the longest were shortened.`,
      leftOut > 0 && `It was not sent ${leftOut} of the images in the entries that it had not seen.`,
    ].filter((sentence) => sentence !== false),
  };
}

/** Tells the member which of its brief's images belong to an entry, such as `2, 3`. */
function placesOf(images: StoredImage[], attached: StoredImage[]): string {
  return images.map((image) => attached.indexOf(image) + 1 || 'not sent').join(', ');
}
