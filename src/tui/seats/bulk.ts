// The requests behind the list's keys. Most can apply to several seats at once.
import { newId } from '../../protocol/ids.ts';
import { troubleOf } from '../../protocol/refusal.ts';
import { endedWell } from '../../protocol/status.ts';
import { workerOf } from '../../render/wording.ts';
import { t, type Phrase } from '../../text/words.ts';
import { keyFor } from '../input/key-table.ts';
import { askToLandTask } from '../review/landing.ts';
import type { Room } from '../room.ts';
import { failureOf, isStranded, liveTaskOf, seatsOf, withSteps, type Seat } from './seat.ts';
import { askToConfirm } from '../sheets/confirm.ts';
import { showNotice } from '../sheets/notice.ts';
import { failedLandingOf } from './standing.ts';

const mostNamed = 5;

function namesOf(seats: Seat[], noteOn: (seat: Seat) => string = () => ''): string[] {
  const named = seats.slice(0, mostNamed).map((seat) => `· ${seat.task.title}${noteOn(seat)}`);
  const count = seats.length - named.length;
  return count > 0 ? [...named, t('… and {count} more', { count })] : named;
}

/** Runs `act` on each seat. A refusal does not stop the other seats, and every refusal is reported. */
function onEach(room: Room, seats: Seat[], act: (seat: Seat) => Promise<unknown>, word?: string): void {
  if (seats.length === 1) return room.attempt(act(seats[0]!), () => word);
  room.attempt(Promise.allSettled(seats.map(act)), (results) => {
    const lines = results.flatMap((result, index) =>
      result.status === 'rejected' ? `${seats[index]!.task.title}: ${troubleOf(result.reason)}` : [],
    );
    if (lines.length === 0) return word;
    showNotice(room, {
      title: t('{count} of {all} were refused', { count: lines.length, all: seats.length }),
      lines,
      tone: 'bad',
    });
  });
}

export function confirmCancel(room: Room, seats: Seat[], onBegun: () => void): void {
  const [only] = seats.length === 1 ? seats : [];
  const count = seats.length;
  const cancel = (seat: Seat): Promise<unknown> => {
    const { landing, invocation_id } = liveTaskOf(seat)!;
    return room.link.request('cancel', { id: landing?.id ?? invocation_id });
  };
  askToConfirm(room, {
    title: only
      ? t('Cancel {provider} · {title}?', { provider: workerOf(liveTaskOf(only)!), title: only.task.title })
      : t('Cancel {count} tasks?', { count }),
    lines: only ? whatStops(only) : [t('The tasks stop now. Their file changes are kept.'), ...namesOf(seats)],
    verb: only ? 'cancel the task' : 'cancel them',
    run() {
      onBegun();
      onEach(room, seats, cancel);
    },
  });
}

function whatStops(seat: Seat): string[] {
  const { pipeline, landing, part_of, meeting, held } = liveTaskOf(seat)!;
  const stop: Phrase = pipeline
    ? 'All its steps stop now, and work that waits for it is cancelled. Its file changes are kept.'
    : landing
      ? 'The landing stops now, and its worktree stays.'
      : 'The task stops now. Its file changes are kept.';
  return [
    t(stop),
    ...(seat.candidate ? [t('The other candidates go on.')] : []),
    ...(part_of?.step === 'review' ? [t('This also ends the task under review.')] : []),
    ...(meeting ? [t('The round goes on without {member}.', { member: meeting.member })] : []),
    ...(held ? [t('The message that waits is kept, and not sent.')] : []),
  ];
}

/**
 * Continues the seats, and also the stranded steps that came after them. Each step waits until its dependencies have
 * been continued.
 */
export function continueSeats(room: Room, seats: Seat[], onBegun: () => void): void {
  onBegun();
  const { link } = room;
  const all = withStranded(room, seats);
  const begun = new Map<string, Promise<unknown>>();
  function resume({ task, after }: Seat): Promise<unknown> {
    const { invocation_id } = task;
    const earlier = Promise.all(after.flatMap((each) => begun.get(each.invocation_id) ?? []));
    const request = earlier.then(async () => {
      await link.request('continue_seat', { invocation_id, request_id: newId() });
      if (isStranded(task)) await link.request('archive_seat', { invocation_id, archived: true });
    });
    begun.set(invocation_id, request);
    return request;
  }
  onEach(room, all, resume, t('Continued.|Continued {count} tasks.', { count: all.length }));
}

/** The seats plus the stranded steps that depend on them. Oldest first, so each step follows its dependencies. */
function withStranded({ state }: Room, seats: Seat[]): Seat[] {
  const ids = new Set(seats.map(({ task }) => task.invocation_id));
  const all = seatsOf(state).sort((one, other) => one.task.created_at - other.task.created_at);
  for (const { task, after } of all)
    if (isStranded(task) && after.some(({ invocation_id }) => ids.has(invocation_id))) ids.add(task.invocation_id);
  return all.flatMap(withSteps).filter(({ task }) => ids.has(task.invocation_id));
}

export function continueAll(room: Room, seats: Seat[]): void {
  askToConfirm(room, {
    title: t('Continue {count} interrupted task?|Continue {count} interrupted tasks?', { count: seats.length }),
    lines: namesOf(withStranded(room, seats)),
    verb: 'continue',
    run: () =>
      continueSeats(room, seats, () => seats.flatMap(({ unread }) => unread).forEach((id) => room.link.markRead(id))),
  });
}

export function confirmLand(room: Room, seats: Seat[], onBegun: () => void): void {
  const [only] = seats.length === 1 ? seats : [];
  if (only) return askToLandTask(room, only.task, failureOf(only) === 'check', onBegun);
  const unfinished = seats.filter(({ task }) => !endedWell(task.outcome)).length;
  askToConfirm(room, {
    title: t('Land {count} worktrees?', { count: seats.length }),
    lines: [
      t('Each lands separately. One that fails changes nothing, and stays in the list.'),
      t("The project's check, or else the task's, first runs on the merged result. With neither, it lands unchecked."),
      ...(unfinished > 0 ? [t('{count} of them did not succeed.', { count: unfinished })] : []),
      ...namesOf(seats, ({ task }) => (task.work?.base_branch ? ` → ${task.work.base_branch}` : '')),
    ],
    verb: 'land',
    run() {
      onBegun();
      // A bulk landing never uses `force`.
      const land = ({ task: { invocation_id } }: Seat): Promise<unknown> =>
        room.link.request('worktree', { action: 'land', invocation_id, request_id: newId() });
      onEach(room, seats, land, t('Landing {count} worktrees. Each row shows its result.', { count: seats.length }));
    },
  });
}

export function sendBack(room: Room, seat: Seat): void {
  const request = {
    invocation_id: seat.task.invocation_id,
    failure: failureOf(seat)!,
    landing_id: failedLandingOf(seat)?.invocation_id,
  };
  room.attempt(room.link.request('send_back', { ...request, request_id: newId() }), () =>
    t('Sent back to {provider}.', { provider: seat.shown.provider }),
  );
}

export function archive(room: Room, seats: Seat[], onBegun: () => void): void {
  const archived = seats.some(({ task }) => !task.archived);
  onBegun();
  const move = ({ task: { invocation_id } }: Seat): Promise<unknown> =>
    room.link.request('archive_seat', { invocation_id, archived });
  onEach(
    room,
    seats,
    move,
    t(archived ? 'Archived. {key} shows it.' : 'Back in the list.', { key: keyFor('seats.archived') }),
  );
}
