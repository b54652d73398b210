import { ends, horizontal, vertical, way, type KeyTable, type Scroller } from '../input/key-table.ts';
import type { Chair } from './chair.ts';
import { hasAnswers } from './conclusions.ts';
import type { Place } from './place.ts';
import { toReview } from './turns.ts';

interface Controls {
  place: Place;
  chair: Chair;
  answers: Scroller;
}

const isOpen = ({ place }: Controls): boolean => place.timeline !== undefined;
const awaitsReview = ({ place }: Controls): boolean => place.turn?.status === 'pending_review';
const isBetweenRounds = ({ place: { timeline } }: Controls): boolean =>
  timeline !== undefined && timeline.rounds.at(-1)?.status !== 'running';
const hasConclusions = (controls: Controls): boolean =>
  isBetweenRounds(controls) && hasAnswers(controls.place.timeline!);

function mayRetry(controls: Controls): boolean {
  const { round, turn } = controls.place;
  if (!round?.absent?.some(({ seat }) => seat === turn?.seat_id)) return false;
  if (round.status !== 'running') return isBetweenRounds(controls);
  return round.order === 'parallel' && (turn?.status === 'failed' || turn?.status === 'blocked');
}

export const meetingsKeys: KeyTable<Controls> = {
  title: 'Meetings',
  bindings: [
    {
      name: 'meeting.publish',
      keys: ['p'],
      does: 'Publish the answer',
      hint: 'publish',
      when: awaitsReview,
      run: ({ place, chair }) => chair.decide([place.turn!.seat_id], 'publish'),
    },
    {
      name: 'meeting.withhold',
      keys: ['w'],
      does: 'Withhold the answer',
      hint: 'withhold',
      when: awaitsReview,
      run: ({ place, chair }) => chair.decide([place.turn!.seat_id], 'private'),
    },
    {
      name: 'meeting.publish-all',
      keys: ['P'],
      does: 'Publish all answers that wait',
      hint: ({ place }) => (toReview(place.round).length > 1 ? 'publish all' : undefined),
      when: ({ place }) => toReview(place.round).length > 0,
      run: ({ place, chair }) => chair.decide(toReview(place.round), 'publish'),
    },
    {
      name: 'meeting.retry',
      keys: ['R'],
      does: 'Retry an absent member',
      hint: 'retry',
      when: mayRetry,
      run: ({ chair }) => chair.retry(),
    },
    {
      name: 'meeting.read',
      keys: ['enter'],
      does: 'Read the answer in full',
      hint: 'read',
      when: ({ place }) => place.turn?.invocation_id !== undefined,
      run: ({ chair }) => chair.readAnswer(),
    },
    {
      name: 'meeting.thread',
      keys: ['M'],
      does: 'Read the whole meeting as one thread',
      hint: 'thread',
      when: isOpen,
      run: ({ chair }) => chair.readThread(),
    },
    {
      name: 'meeting.sum-up',
      keys: ['S'],
      does: 'Have a member sum up the meeting',
      hint: 'sum up',
      when: hasConclusions,
      run: ({ chair }) => chair.sumUp(),
    },
    {
      name: 'meeting.make-task',
      keys: ['f'],
      does: 'Make a task of its summary or its last answers',
      hint: 'make a task',
      short: 'task',
      when: hasConclusions,
      run: ({ chair }) => chair.makeTask(),
    },
    {
      name: 'meeting.new-round',
      keys: ['c'],
      does: 'Start a round',
      hint: 'new round',
      when: isBetweenRounds,
      run: ({ chair }) => chair.newRound(),
    },
    {
      name: 'meeting.remark',
      keys: ['m'],
      does: 'Add a remark',
      hint: 'remark',
      when: isOpen,
      run: ({ chair }) => chair.remark(),
    },
    {
      name: 'meeting.member',
      keys: vertical,
      does: 'Select the next or previous member',
      hint: 'members',
      when: isOpen,
      run: ({ place }, key) => place.stepMember(way(key)),
    },
    {
      name: 'meeting.round',
      keys: horizontal,
      does: 'Select the next or previous round',
      hint: 'rounds',
      when: ({ place }) => (place.timeline?.rounds.length ?? 0) > 1,
      run: ({ place }, key) => place.stepRound(way(key)),
    },
    {
      name: 'meeting.ends',
      keys: ends,
      does: 'Select the first or last round',
      when: isOpen,
      run: ({ place }, key) => place.stepRound(way(key) * Infinity),
    },
    {
      name: 'meeting.next',
      keys: [']', '['],
      does: 'Select the next or previous meeting',
      hint: 'meetings',
      when: ({ place }) => place.list.items.length > (place.timeline ? 1 : 0),
      run: ({ place }, key) => place.moveInList((list) => list.scroll(way(key), 'rows')),
    },
    {
      name: 'meeting.new',
      keys: ['C'],
      does: 'Start a meeting',
      hint: 'new meeting',
      run: ({ chair }) => chair.newMeeting(),
    },
    {
      name: 'meeting.scroll',
      keys: ['J', 'K', 'pgdn', 'pgup'],
      does: 'Scroll the answer',
      run: ({ answers }, key) => answers.scroll(way(key), 'pages'),
    },
    {
      name: 'meeting.copy',
      keys: ['Y'],
      does: 'Copy its whole answer, as written',
      when: ({ place }) => place.turn?.message_id !== undefined,
      run: ({ chair }) => chair.copyAnswer(),
    },
    {
      name: 'meeting.task',
      keys: ['t'],
      does: "Read the round's task, instructions and remarks",
      when: ({ place }) => place.notes.length > 0,
      run: ({ chair }) => chair.readNotes(),
    },
    {
      name: 'meeting.seat',
      keys: ['o'],
      does: "Go to the member's seat",
      hint: 'go to it',
      when: ({ place }) => place.turn?.invocation_id !== undefined,
      run: ({ chair }) => chair.goToSeat(),
    },
    {
      name: 'meeting.cancel',
      keys: ['x'],
      does: "Cancel the member's turn",
      when: ({ place }) => place.turn?.status === 'running',
      run: ({ chair }) => chair.cancelTurn(),
    },
    {
      name: 'meeting.cancel-round',
      keys: ['X'],
      does: 'Cancel the round',
      when: ({ place }) => place.round?.status === 'running',
      run: ({ chair }) => chair.cancelRound(),
    },
  ],
};
