import type { MeetingCard, TaskCard } from '../../protocol/room.ts';
import { stateOf } from '../../protocol/status.ts';
import { shortDuration } from '../../text/duration.ts';
import { onMachine } from '../../text/on-machine.ts';

export const cardHeadings = ['ID', 'STATUS', 'PROVIDER', 'AGE', 'FROM', 'TITLE'];

export function cardRow(card: TaskCard | MeetingCard): string[] {
  const rest = [shortDuration(Date.now() - card.created_at), card.workspace.host ?? 'you'];
  if ('group_id' in card) {
    const { group_id, last_round: round, title } = card;
    return [group_id, round ? `round ${round.round} ${round.status}` : 'open', 'meeting', ...rest, title];
  }
  const { invocation_id, provider, meeting, title } = card;
  return [
    invocation_id,
    stateOf(card),
    onMachine(provider, card),
    ...rest,
    meeting ? `${meeting.member} in: ${title}` : title,
  ];
}
