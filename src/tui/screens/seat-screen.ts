import type { TaskCard } from '../../protocol/room.ts';
import type { ScreenCard } from '../../protocol/screen.ts';
import { t } from '../../text/words.ts';
import { keyFor } from '../input/key-table.ts';
import type { Room } from '../room.ts';
import { askToConfirm } from '../sheets/confirm.ts';
import { ProgramPane } from './program-pane.ts';

/** Opens the screen of a seat that was taken over, or of a `terminal` seat. It fills the body and takes every key. */
export function openSeatScreen(room: Room, card: ScreenCard, { title, unread, invocation_id }: TaskCard): void {
  if (unread) room.link.markRead(invocation_id);
  const isTakenOver = card.kind === 'held';
  const onQuit = (): void => {
    room.close(pane);
    room.sayDone(t('Handed back.'));
  };
  const pane = new ProgramPane(room, card, {
    about: title,
    onQuit: isTakenOver ? onQuit : undefined,
    onLeave(how) {
      room.close(pane);
      if (isTakenOver && how !== 'ended') offerHandBack(room, card);
    },
  });
  pane.focus();
  room.open(pane);
}

export function offerHandBack(room: Room, { screen_id, provider }: ScreenCard): void {
  askToConfirm(room, {
    title: t('Hand it back?'),
    lines: [
      t("That closes {provider}'s own screen, and stops what it is doing.", { provider }),
      t('Press {keep} to keep the seat, and {open} to open it again.', {
        keep: keyFor('confirm.no'),
        open: keyFor('seat.take-over'),
      }),
    ],
    verb: 'hand back',
    run: () => room.attempt(room.link.request('hand_back', { screen_id }), () => t('Handed back.')),
  });
}
