import type { TaskCard } from '../../protocol/room.ts';
import type { ScreenCard } from '../../protocol/screen-requests.ts';
import { t } from '../../text/words.ts';
import { bind, type LiveBinding } from '../input/key-table.ts';
import type { Drawing, Room, Sheet, Stage } from '../room.ts';
import { Confirm } from '../sheets/confirm.tsx';
import { ProgramPane } from './program-pane.tsx';
import { typingKeys } from './typing-keys.ts';

/** A held seat or a `terminal` one, filling the body and taking every key. */
export class SeatScreen implements Sheet {
  private readonly pane: ProgramPane;

  constructor(room: Room, card: ScreenCard, { title, unread, invocation_id }: TaskCard) {
    if (unread) room.link.markRead(invocation_id);
    const isHeld = card.kind === 'held';
    const onQuit = (): void => {
      room.close(this);
      room.say({ glyph: '✓', word: t('Handed back.'), tone: 'good' });
    };
    this.pane = new ProgramPane(room, card, {
      about: title,
      onQuit: isHeld ? onQuit : undefined,
      onLeave: (how) => {
        room.close(this);
        if (isHeld && how !== 'ended') offerHandBack(room, card);
      },
    });
    this.pane.focus();
  }

  get passThrough(): Sheet['passThrough'] {
    return this.pane.passThrough;
  }

  keys(): LiveBinding[] {
    return bind(typingKeys, this.pane);
  }

  draw({ area, body }: Stage): Drawing {
    return this.pane.draw(area, body);
  }

  hide(): void {
    this.pane.hide();
  }
}

export function offerHandBack(room: Room, { screen_id, provider }: ScreenCard): void {
  room.open(
    new Confirm(room, {
      title: t('Hand it back?'),
      lines: [
        t("That closes {provider}'s own screen, and stops what it is doing.", { provider }),
        t('With esc you go on holding it, and o opens it again.'),
      ],
      verb: 'hand back',
      run: () => room.attempt(room.link.request('hand_back', { screen_id }), () => t('Handed back.')),
    }),
  );
}
