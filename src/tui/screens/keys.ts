import { Refusal } from '../../protocol/refusal.ts';
import type { ScreenCard } from '../../protocol/screen.ts';
import { t } from '../../text/words.ts';
import type { Binding } from '../input/key-table.ts';
import type { SeatTarget } from '../room.ts';
import { askToConfirm } from '../sheets/confirm.ts';
import { PtyLine } from './pty-line.ts';
import { offerHandBack, openSeatScreen } from './seat-screen.ts';

const takenOverScreen = ({ room, shown }: SeatTarget): ScreenCard | undefined =>
  room.state.screenOn(shown.seat_id, 'held');

/** Tries without `cancel` first, so that the person never confirms a cancel for a screen that cannot open anyway. */
async function takeOver(target: SeatTarget, cancel?: true): Promise<void> {
  const { room, task, shown } = target;
  try {
    const card = await room.link.request('take_over', { invocation_id: shown.invocation_id, cancel });
    openSeatScreen(room, card, task);
  } catch (error) {
    if (!(error instanceof Refusal) || error.code !== 'seat_busy') throw error;
    askToConfirm(room, {
      title: t('Cancel its task, and take over?'),
      lines: [task.title, t("A thread has one process at a time. The task's file changes are kept.")],
      verb: 'take over',
      run: () => room.attempt(takeOver(target, true)),
    });
  }
}

function typeInto(target: SeatTarget): void {
  const { room, task, shown } = target;
  const card = takenOverScreen(target) ?? room.state.screenOn(shown.seat_id, 'terminal');
  if (card) openSeatScreen(room, card, task);
  else room.open(new PtyLine(room, shown));
}

export const screenBindings: Binding<SeatTarget>[] = [
  {
    name: 'seat.take-over',
    keys: ['o'],
    does: "Open its thread in the CLI's own screen",
    when: ({ shown }) => !shown.landing && !shown.pipeline,
    run: (target) => target.room.attempt(takeOver(target)),
  },
  {
    name: 'seat.hand-back',
    keys: ['O'],
    does: 'Hand back a thread that you hold',
    hint: 'hand back',
    when: (target) => takenOverScreen(target) !== undefined,
    run: (target) => offerHandBack(target.room, takenOverScreen(target)!),
  },
  {
    name: 'seat.type',
    keys: ['i'],
    does: 'Type into its terminal, such as a password',
    when: (target) =>
      (target.shown.status === 'running' && !target.shown.pipeline) || takenOverScreen(target) !== undefined,
    run: typeInto,
  },
];
