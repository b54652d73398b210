// Lays out a task or a meeting for reading. As in a pane, only the room's own text starts in the first column.
// Everything that others wrote is indented.
import type { Hit, Preview, TaskDetails } from '../../protocol/history.ts';
import type { MeetingMessage, Minutes } from '../../protocol/meeting.ts';
import { fellShort } from '../../protocol/status.ts';
import type { Cost } from '../../protocol/timeline.ts';
import { entryRows, gutterColumns } from '../../render/entry-rows.ts';
import { markdownContent } from '../../render/markdown.ts';
import type { Palette } from '../../render/palette.ts';
import { Pane } from '../../render/pane.ts';
import { label, wrapParagraph } from '../../render/rows.ts';
import type { Scrollable } from '../../render/viewport.ts';
import { nameOf, statusLooks } from '../../render/wording.ts';
import { t } from '../../text/words.ts';
import { keyFor } from '../input/key-table.ts';
import { Reader } from '../reader/reader.ts';
import type { Room } from '../room.ts';
import { factRows } from './facts.ts';
import { joined, type Part } from './joined.ts';

export type PreviewWithCost = Preview & { cost?: Cost };

/** A preview cuts the brief to this many lines, so that a long brief does not push the answer out of sight. */
const briefLines = 6;

export function noteContent(note: string, columns: number, palette: Palette): Scrollable {
  return joined([wrapParagraph(`△ ${note}`, columns).map(palette.attention)]);
}

export function previewContent(
  hit: Hit,
  preview: PreviewWithCost | undefined,
  columns: number,
  palette: Palette,
): Scrollable {
  const facts = factRows(hit, preview ?? {}, columns, palette);
  if (!preview) return joined([facts]);
  const cut = (isCut?: boolean): string[] =>
    isCut ? [palette.quiet(label(t('… {key} opens all of it', { key: keyFor('history.read') }), columns))] : [];
  const decisions = decisionParts(preview, ('cwd' in hit && hit.cwd) || '.', columns, palette);
  if ('minutes' in preview) {
    const { minutes } = preview;
    const isCut = minutes.total > minutes.messages.length || minutes.messages.some((each) => each.output_truncated);
    return joined([facts, ...minutesParts(minutes, columns, palette), cut(isCut), ...decisions]);
  }
  const { output, output_truncated } = preview.invocation;
  const brief = prose(preview.prompt, columns, palette);
  return joined([
    facts,
    heading(t('Brief'), columns, palette),
    { ...brief, end: Math.min(brief.end, briefLines) },
    cut(brief.end > briefLines || preview.prompt_truncated),
    ...answerParts(output, columns, palette),
    cut(output_truncated),
    ...decisions,
  ]);
}

function answerParts(answer: string | undefined, columns: number, palette: Palette): Part[] {
  return answer ? [heading(t('Answer'), columns, palette), prose(answer, columns, palette)] : [];
}

function minutesParts({ messages }: Minutes, columns: number, palette: Palette): Part[] {
  return messages.flatMap((message) => {
    const round = message.round > 0 ? `${t('Round {round}', { round: message.round })} · ` : '';
    const outcome = fellShort(message.outcome) ? ` · ${statusLooks[message.outcome].word}` : '';
    return [heading(round + speakerOf(message) + outcome, columns, palette), prose(message.output, columns, palette)];
  });
}

function speakerOf({ kind, seat: member = '', by = 'boss', author = '', private: isPrivate }: MeetingMessage): string {
  return {
    task: t('Task from {who}', { who: nameOf(by) }),
    host: t('Remark by {who}', { who: nameOf(by) }),
    forward: t('Forwarded: {author}', { author }),
    instructions: t('Instructions for {member} alone', { member }),
    answer: isPrivate ? t('{member}, not on the record', { member }) : member,
    absent: t('{member} was absent', { member }),
  }[kind];
}

function decisionParts({ decisions }: Preview, folder: string, columns: number, palette: Palette): Part[] {
  const rowsOf = (item: number): string[] => entryRows(decisions[item]!, { columns, palette, zoomed: true, folder });
  const list = { first: 0, end: decisions.length, rowsOf };
  return decisions.length > 0 ? [heading(t('Decisions'), columns, palette), list] : [];
}

function heading(text: string, columns: number, palette: Palette): string[] {
  return ['', palette.heading(label(text, columns))];
}

function prose(text: string, columns: number, palette: Palette): Scrollable {
  const content = markdownContent(text, columns - gutterColumns, palette);
  return { ...content, rowsOf: (item) => content.rowsOf(item).map((row) => ' '.repeat(gutterColumns) + row) };
}

/** No practical limit: the store has already bounded the transcript. */
const whole = { entries: 1_000_000, characters: Infinity };

/** A reader of a whole transcript, or of a meeting's minutes, that opens at the hit's match. */
export function recordReader(room: Room, hit: Hit, record: TaskDetails | Minutes, cost?: Cost): Reader {
  const { palette } = room;
  let pane: Pane | undefined;

  function ofTask({ invocation, transcript }: TaskDetails, columns: number): Scrollable {
    if (!pane) {
      const opened = new Pane(invocation.cwd, palette, () => pane && room.streamed(), whole);
      opened.apply({ reset: true, events: transcript });
      pane = opened;
    }
    // The transcript may lack the answer: a CLI may never have streamed it, and a long transcript loses its middle.
    const answer = invocation.output?.trim() ?? '';
    const showsAnswer = transcript.some((event) => event.type === 'text' && event.text.includes(answer));
    return joined([
      [''],
      pane.content({ columns, zoomed: true }),
      ...(showsAnswer ? [] : answerParts(answer, columns, palette)),
    ]);
  }

  const { text = '', marks = [] } = hit.snippet ?? {};
  return new Reader(room, {
    title: hit.title,
    query: marks[0] && text.slice(...marks[0]),
    content: (columns) =>
      'messages' in record
        ? joined([factRows(hit, { cost }, columns, palette), ...minutesParts(record, columns, palette)])
        : joined([factRows(hit, record, columns, palette), ofTask(record, columns)]),
    onHide() {
      pane?.dispose();
      pane = undefined;
    },
  });
}
