import { Refusal } from '../../protocol/refusal.ts';
import type { ScreenCard } from '../../protocol/screen-requests.ts';
import { t } from '../../text/words.ts';
import type { KeyTable } from '../input/key-table.ts';
import type { SeatTarget } from '../seats/seat-target.ts';
import { Confirm } from '../sheets/confirm.tsx';
import { PtyLine } from './pty-line.tsx';
import { offerHandBack, SeatScreen } from './seat-screen.ts';
import { typingKeys } from './typing-keys.ts';
import { bossKeys } from './with-boss.tsx';

const holdOn = ({ room, task }: SeatTarget): ScreenCard | undefined => room.state.screenOn(task.seat_id, 'held');

/** The supervisor is asked first, so that nobody confirms a cancel for a screen that cannot open. */
async function takeOver(target: SeatTarget, cancel?: true): Promise<void> {
  const { room, task } = target;
  try {
    const card = await room.link.request('take_over', { invocation_id: task.invocation_id, cancel });
    room.open(new SeatScreen(room, card, task));
  } catch (error) {
    if (!(error instanceof Refusal) || error.code !== 'seat_busy') throw error;
    room.open(
      new Confirm(room, {
        title: t('Cancel its task, and take over?'),
        lines: [task.title, t('A thread has one process at a time. What the task has done to files remains.')],
        verb: 'take over',
        run: () => room.attempt(takeOver(target, true)),
      }),
    );
  }
}

function typeInto(target: SeatTarget): void {
  const { room, task } = target;
  const card = holdOn(target) ?? room.state.screenOn(task.seat_id, 'terminal');
  room.open(card ? new SeatScreen(room, card, task) : new PtyLine(room, task));
}

export const screensSeatKeys: KeyTable<SeatTarget> = {
  title: 'Selected seat',
  bindings: [
    {
      keys: ['o'],
      does: "Open its thread in the CLI's own screen",
      run: (target) => target.room.attempt(takeOver(target)),
    },
    {
      keys: ['O'],
      does: 'Hand back a thread that you hold',
      hint: ['O', 'hand back'],
      when: (target) => holdOn(target) !== undefined,
      run: (target) => offerHandBack(target.room, holdOn(target)!),
    },
    {
      keys: ['i'],
      does: 'Type into its terminal, as for a password',
      when: (target) => target.task.status === 'running' || holdOn(target) !== undefined,
      run: typeInto,
    },
  ],
};

export const screensKeyTables: KeyTable<never>[] = [screensSeatKeys, bossKeys, typingKeys];
