import type { MeetingCard, TaskCard } from '../../protocol/room.ts';
import { endingOf, stateOf } from '../../protocol/status.ts';
import { workerOf } from '../../render/wording.ts';
import { shortDuration } from '../../text/duration.ts';
import { partPrefixOf, waitingWords } from '../../text/pipeline-text.ts';
import { safeLine } from '../../text/safe-text.ts';
import { fitToWidth, widthOf } from '../../text/width.ts';

export function table(rows: string[][]): string {
  const safe = rows.map((row) => row.map(safeLine));
  const widths = (safe[0] ?? []).map((_, column) => Math.max(...safe.map((row) => widthOf(row[column] ?? ''))));
  return safe
    .map(
      (row) =>
        `${row
          .map((cell, column) => fitToWidth(cell, widths[column] ?? 0))
          .join('  ')
          .trimEnd()}\n`,
    )
    .join('');
}

/** A table under its headings, or the line `whenEmpty`. */
export function listTable(headings: string[], rows: string[][], whenEmpty: string): string {
  return rows.length > 0 ? table([headings, ...rows]) : `${whenEmpty}\n`;
}

export const cardHeadings = ['ID', 'STATUS', 'PROVIDER', 'AGE', 'FROM', 'TITLE'];

export function cardRow(card: TaskCard | MeetingCard): string[] {
  const rest = [shortDuration(Date.now() - card.created_at), card.workspace.host ?? 'you'];
  if ('group_id' in card) {
    const { group_id, last_round: round, title } = card;
    return [group_id, round ? `round ${round.round} ${round.status}` : 'open', 'meeting', ...rest, title];
  }
  const { invocation_id, pipeline, waiting, title } = card;
  const part = partPrefixOf(card);
  return [
    invocation_id,
    pipeline ? endingOf(card) : stateOf(card),
    workerOf(card),
    ...rest,
    `${part ? `${part} in: ` : ''}${title}${waiting ? ` (${waitingWords(waiting).join(' ')})` : ''}`,
  ];
}
