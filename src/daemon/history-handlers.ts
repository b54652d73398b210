import type { HistoryResults } from '../protocol/history-requests.ts';
import { newestMeetings } from '../store/meetings.ts';
import { maskedRecord } from '../core/secrets.ts';
import type { Supervisor } from './supervisor.ts';
import { cardsOf, meetingCardsOf, recentTasks } from '../features/history/cards.ts';
import type { Handlers } from './peer.ts';

export function historyHandlers({
  database,
  finder,
  history,
  rounds,
  tasks,
}: Supervisor): Pick<Handlers, keyof HistoryResults> {
  return {
    cards: async ({ limit = 20 }) => cardsOf(database, await recentTasks(database, tasks, limit)),
    seat_card: async ({ invocation_id }) => (await cardsOf(database, [await tasks.lastOnSeat(invocation_id)]))[0]!,
    meeting_cards: async ({ limit = 20 }) =>
      meetingCardsOf({ database, rounds, tasks }, await newestMeetings(database, limit)),
    async show(request, { caller }) {
      const record = await history.show(caller, request);
      return request.masked ? maskedRecord(record) : record;
    },
    search: (request, { caller }) => finder.search(caller, request),
    preview: ({ id }) => history.preview(id),
  };
}
