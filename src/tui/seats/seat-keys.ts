import { endedWell, hasEnded } from '../../protocol/status.ts';
import { openForward } from '../actions/forward.ts';
import { openMessage } from '../actions/message.ts';
import { confirmKeep, openRename, sendToTmuxPane } from '../actions/seat-actions.ts';
import { openFork } from '../adoption/forms.ts';
import { bind, hintOf, horizontal, way, type Hint, type KeyTable, type LiveBinding } from '../input/key-table.ts';
import { copyAnswer, openScrollback } from '../reader/scrollback.ts';
import { openInPager } from '../review/diff-content.ts';
import { ReviewSheet } from '../review/review-sheet.ts';
import type { Room, SeatTarget } from '../room.ts';
import { screenBindings } from '../screens/keys.ts';
import { openInFolder } from '../terminal/open-in-folder.ts';
import { archive, confirmCancel, confirmLand, continueSeats, sendBack } from './bulk.ts';
import type { SeatFloor } from './seat-floor.ts';
import {
  canContinue,
  failureOf,
  favouriteOf,
  hasChanges,
  hasUnread,
  hasWork,
  liveTaskOf,
  takesMessages,
  type Seat,
} from './seat.ts';

interface Selection {
  room: Room;
  floor: SeatFloor;
  seat: Seat;
  /** The marked seats, or else all those of the selected row. */
  chosen: Seat[];
  /**
   * Called before any key acts. `isRead` means that the key shows or deals with the seats, which marks them as read.
   */
  done: (seats: Seat[], isRead: boolean) => void;
  unmark: () => void;
}

type Controls = Selection & SeatTarget;

/** Makes a binding act on every chosen seat for which `applies` is true. */
const onChosen = (
  applies: (seat: Seat) => boolean,
  act: (room: Room, seats: Seat[], onBegun: () => void) => void,
): Pick<KeyTable<Controls>['bindings'][number], 'when' | 'run'> => ({
  when: ({ chosen }) => chosen.some(applies),
  run({ room, chosen, done, unmark }) {
    const seats = chosen.filter(applies);
    act(room, seats, () => {
      done(seats, true);
      unmark();
    });
  },
});

const canLand = (seat: Seat): boolean => hasWork(seat) && !liveTaskOf(seat) && failureOf(seat) !== 'conflict';

/** All that can be done to one seat, or to the marked ones. */
export const seatKeys: KeyTable<Controls> = {
  title: 'Selected seat',
  bindings: [
    {
      name: 'seat.send-back',
      keys: ['F'],
      does: 'Send the seat its conflict, failed check or review findings to fix',
      hint: ({ seat }) => (failureOf(seat) === 'conflict' ? 'send it the conflict' : 'send it the failure'),
      short: 'send back',
      when: ({ seat }) => failureOf(seat) !== undefined,
      run: ({ room, seat }) => sendBack(room, seat),
    },
    {
      name: 'seat.keep',
      keys: ['K'],
      does: 'Keep this candidate, and discard the others',
      hint: 'keep',
      when: ({ room, seat }) => canKeep(room, favouriteOf(seat) ?? seat),
      run: ({ room, seat }) => confirmKeep({ ...(favouriteOf(seat) ?? seat), room }),
    },
    {
      name: 'seat.land',
      keys: ['L'],
      does: 'Land its worktree, or those of the marked rows',
      hint: ({ chosen }) =>
        chosen.filter(canLand).every((seat) => endedWell(seat.task.outcome) && !failureOf(seat))
          ? 'land'
          : 'land anyway',
      ...onChosen(canLand, confirmLand),
    },
    {
      name: 'seat.continue',
      keys: ['C'],
      does: 'Continue a task that was cut short, or the marked ones',
      hint: 'continue',
      ...onChosen(canContinue, continueSeats),
    },
    {
      name: 'seat.read',
      keys: ['R'],
      does: 'Mark this row or the marked rows as read',
      hint: 'mark read',
      ...onChosen(hasUnread, (_room, _seats, onBegun) => onBegun()),
    },
    {
      name: 'seat.message',
      keys: ['m'],
      does: 'Message the seat, or edit its held message',
      hint: 'message',
      when: ({ seat }) => takesMessages(seat),
      run: ({ room, task }) => openMessage(room, task),
    },
    {
      name: 'seat.cancel',
      keys: ['x'],
      does: 'Cancel its task, or those of the marked rows',
      hint: 'cancel',
      ...onChosen((seat) => liveTaskOf(seat) !== undefined, confirmCancel),
    },
    {
      name: 'seat.review',
      keys: ['d'],
      does: 'Review its changes',
      hint: 'diff',
      when: ({ seat }) => hasChanges(seat),
      run: ({ room, task }) => room.open(new ReviewSheet(room, task)),
    },
    {
      name: 'seat.tab',
      keys: horizontal,
      does: 'Show its thread, diff, check or usage',
      hint: 'tabs',
      when: ({ floor, seat }) => !floor.isTiled(seat),
      run: ({ floor, seat }, key) => floor.big.step(seat, way(key)),
    },
    {
      name: 'seat.unfold',
      keys: ['.'],
      does: 'Fold or unfold its tool calls',
      run: ({ floor }) => (floor.isUnfolded = !floor.isUnfolded),
    },
    {
      name: 'seat.pager',
      keys: ['p'],
      does: 'Show its changes in your pager',
      when: ({ seat }) => hasChanges(seat),
      run: ({ room, task: { invocation_id } }) =>
        room.attempt(room.link.request('review', { invocation_id }), ({ diff }) => openInPager(room, diff)),
    },
    {
      name: 'seat.forward',
      keys: ['f'],
      does: 'Forward its answer to another seat',
      when: ({ task }) => task.message_id !== undefined && !task.landing,
      run: ({ room, task }) => openForward(room, task),
    },
    {
      name: 'seat.fork',
      keys: ['b'],
      does: 'Fork its thread: a new seat starts from a copy',
      when: ({ shown }) => shown.session_id !== undefined && !shown.landing,
      run: ({ room, shown }) => openFork(room, shown),
    },
    {
      name: 'seat.rename',
      keys: ['e'],
      does: 'Rename the seat',
      when: ({ task, head }) => !task.meeting && !head,
      run: openRename,
    },
    {
      name: 'seat.archive',
      keys: ['z'],
      does: 'Archive or restore the seat or the marked rows',
      ...onChosen(() => true, archive),
    },
    {
      name: 'seat.search',
      keys: ['/'],
      does: 'Search its scrollback, while it is zoomed',
      hint: 'search',
      when: ({ isZoomed }) => isZoomed,
      run: (seat) => openScrollback(seat, 'search'),
    },
    {
      name: 'seat.select',
      keys: ['['],
      does: 'Select rows of its scrollback to copy',
      run: (seat) => openScrollback(seat, 'copy'),
    },
    {
      name: 'seat.copy',
      keys: ['Y'],
      does: 'Copy its whole answer, as written',
      when: ({ task }) => !task.landing,
      run: copyAnswer,
    },
    ...screenBindings,
    {
      name: 'seat.shell',
      keys: ['!'],
      does: 'Open a shell in its folder',
      run: (seat) => workIn(seat, 'shell'),
    },
    {
      name: 'seat.editor',
      keys: ['E'],
      does: 'Open your editor in its folder',
      run: (seat) => workIn(seat, 'editor'),
    },
    {
      name: 'seat.tmux',
      keys: ['t'],
      does: 'Open the seat in its own tmux pane',
      when: ({ room }) => room.env.TMUX !== undefined,
      run: (target) => target.room.attempt(sendToTmuxPane(target)),
    },
  ],
};

function workIn({ room, task, shown }: SeatTarget, program: 'shell' | 'editor'): void {
  openInFolder(room, shown, program);
  // The person may have changed files there. A `review` request makes the supervisor read the worktree again.
  if (task.work) room.link.request('review', { invocation_id: task.invocation_id }).catch(() => {});
}

/** Its pipeline has ended, and another candidate still has a worktree. */
function canKeep({ state }: Room, { head, candidate }: Seat): boolean {
  const others =
    (head && hasEnded(head.status) && head.pipeline?.candidates?.filter((other) => other !== candidate)) || [];
  return (
    candidate !== undefined &&
    others.some(({ invocation_id }) => state.tasks.get(invocation_id)?.work?.state !== 'gone')
  );
}

/** These actions call `done` themselves, with the seats that they acted on. */
const bulkActions = ['seat.land', 'seat.continue', 'seat.read', 'seat.cancel', 'seat.archive'];

export function bindSeat(selection: Selection): LiveBinding[] {
  const { floor, seat, done } = selection;
  const controls = { ...seat, ...selection, isZoomed: floor.zoomed, placeFromEnd: () => floor.placeFromEnd() };
  return bind(seatKeys, controls).map((binding) => ({
    ...binding,
    run(key) {
      done([seat], !bulkActions.includes(binding.name));
      binding.run(key);
    },
  }));
}

const suggestedActions = ['seat.send-back', 'seat.keep', 'seat.land', 'seat.continue', 'seat.hand-back'];

/** Hints for the actions that a seat's state suggests, shown at the foot of its pane. */
export function actionHints(bindings: LiveBinding[]): Hint[] {
  return bindings.flatMap(
    (binding) => (suggestedActions.includes(binding.name) && binding.isOn() && hintOf(binding)) || [],
  );
}
