// Shows the supervisor's replies about a team, which are often too long for the footer.
import { Refusal } from '../../protocol/refusal.ts';
import type { TeamReply } from '../../protocol/team.ts';
import { safeText } from '../../text/safe-text.ts';
import { t } from '../../text/words.ts';
import { bind, type KeyTable } from '../input/key-table.ts';
import type { Room } from '../room.ts';
import { showNotice } from '../sheets/notice.ts';

type Paste = NonNullable<TeamReply['paste']>[number];

export function copyLine(room: Room, { department, line }: Paste): void {
  room.copy(safeText(line));
  room.sayDone(t('Copied the line for {department}.', { department }));
}

export const pasteKeys: KeyTable<{ room: Room; queue: Paste[] }> = {
  title: 'Lines to paste',
  bindings: [
    {
      name: 'paste.copy',
      keys: ['Y'],
      does: 'Copy the next line',
      hint: 'copy the next line',
      when: ({ queue }) => queue.length > 0,
      run({ room, queue }) {
        copyLine(room, queue[0]!);
        queue.push(queue.shift()!);
      },
    },
  ],
};

/** Shows a reply's warnings and lines to paste in a notice. If it has none, shows only `done` in the footer. */
export function showReply(room: Room, done: string, { warnings = [], paste = [] }: TeamReply): void {
  const toPaste = paste.map(({ department, line, cause }) =>
    [t('No seat was opened for {department}. Paste this into its window:', { department }), `  ${line}`, cause]
      .filter(Boolean)
      .join('\n'),
  );
  const lines = [...warnings, ...toPaste];
  if (lines.length === 0) return room.sayDone(done);
  showNotice(room, { title: done, lines, keys: bind(pasteKeys, { room, queue: [...paste] }) });
}

/** Like `room.attempt`, but shows a refusal in full, in a notice titled `failed`. */
export function tryTo(room: Room, failed: string, work: Promise<void>): void {
  work.catch((error: unknown) => {
    const { message, next } = Refusal.from(error);
    showNotice(room, { title: failed, lines: [message, next].filter(Boolean), tone: 'bad' });
  });
}
