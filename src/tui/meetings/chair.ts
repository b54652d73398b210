import { newId } from '../../protocol/ids.ts';
import { markdownContent } from '../../render/markdown.ts';
import type { Scrollable } from '../../render/viewport.ts';
import { pathOn } from '../../text/on-machine.ts';
import { safeText } from '../../text/safe-text.ts';
import { t } from '../../text/words.ts';
import { shortFolder } from '../actions/folders.ts';
import { openNewTaskFrom } from '../actions/new-task.ts';
import { recordReader } from '../history/record-content.ts';
import { Reader } from '../reader/reader.ts';
import type { Room } from '../room.ts';
import { askToConfirm } from '../sheets/confirm.ts';
import { openForm } from '../sheets/form.ts';
import { conclusionsOf } from './conclusions.ts';
import { meetingForm, remarkForm, roundForm, summaryForm } from './forms.ts';
import type { Place } from './place.ts';
import { wholeText } from './texts.ts';
import { headingOf, nameOfRound } from './turns.ts';

const confirmations = {
  publish: {
    title: 'Publish the answer of {who}?|Publish the answers of {who}?',
    line: 'What is published stays on the record, for all members.',
    verb: 'publish',
  },
  private: {
    title: 'Withhold the answer of {who}?',
    line: 'No other member will see it. This is final.',
    verb: 'withhold',
  },
} as const;

/** The person's actions in the selected meeting. Each applies to what was selected when its key was pressed. */
export class Chair {
  constructor(
    private readonly room: Room,
    readonly place: Place,
  ) {}

  decide(members: string[], decision: 'publish' | 'private'): void {
    const { room } = this;
    const { round_id } = this.place.round!;
    const decisions = Object.fromEntries(members.map((member) => [member, decision]));
    const who = { who: members.join(', '), count: members.length };
    const run = (): void => room.attempt(room.link.request('decide', { round_id, decisions }));
    const { title, line, verb } = confirmations[decision];
    askToConfirm(room, { title: t(title, who), lines: [t(line)], verb, run });
  }

  /** Only a running parallel round can retry a member. Otherwise, offer the same task as a new round. */
  retry(): void {
    const { room } = this;
    const { timeline, round, turn, notes } = this.place;
    if (!timeline || !round || !turn) return;
    const seats = [turn.seat_id];
    if (round.status === 'running')
      return room.attempt(
        room.link.request('round', { request_id: newId(), group_id: round.group_id, retry_seats: seats }),
      );
    const task = notes.find(({ kind }) => kind === 'task');
    room.attempt(
      wholeText(room.link, task?.message_id ?? ''),
      (prompt) =>
        void openForm(room, `retry ${round.round_id} ${turn.seat_id}`, () =>
          roundForm(room, timeline, { seats, prompt }),
        ),
    );
  }

  cancelTurn(): void {
    const { seat_id: member, invocation_id = '' } = this.place.turn!;
    const title = t('Cancel the turn of {member}?', { member });
    this.cancel(invocation_id, title, t('The round goes on without this member.'));
  }

  cancelRound(): void {
    const { round_id, round, rounds_left } = this.place.round!;
    const line = t('Finished answers go on the record. Those that wait for review stay private.');
    const rest = rounds_left ? ` ${t('No further round starts.')}` : '';
    this.cancel(round_id, t('Cancel round {round}?', { round }), line + rest);
  }

  remark(): void {
    const timeline = this.place.timeline!;
    openForm(this.room, `remark ${timeline.card.group_id}`, () => remarkForm(this.room, timeline));
  }

  newRound(): void {
    const timeline = this.place.timeline!;
    openForm(this.room, `round ${timeline.card.group_id}`, () => roundForm(this.room, timeline));
  }

  sumUp(): void {
    const timeline = this.place.timeline!;
    const name = `summary ${timeline.card.group_id} ${timeline.rounds.length}`;
    openForm(this.room, name, () => summaryForm(this.room, timeline));
  }

  /**
   * Starts a task from the meeting's conclusions. Its folder defaults to the members' folder, unless they worked only
   * in worktrees or in the meeting's own empty folders.
   */
  makeTask(): void {
    const timeline = this.place.timeline!;
    const { group_id, title } = timeline.card;
    const { isSummary, messageIds } = conclusionsOf(timeline);
    const member = timeline.members.find(({ cwd, worktree }) => !worktree && !cwd.includes(group_id));
    openNewTaskFrom(this.room, {
      title: t(isSummary ? 'New task, with the summary of {title}' : 'New task, with the last answers in {title}', {
        title,
      }),
      brief: t('Carry out the conclusion of the meeting: {title}', { title }),
      forward: messageIds,
      folder: member && shortFolder(pathOn(member.cwd, member), this.room),
    });
  }

  /** Opens a reader on every entry in order, including those that are off the record. */
  readThread(): void {
    const { room, place } = this;
    const { card, cost } = place.timeline!;
    room.attempt(room.link.request('show', { id: card.group_id, include_private: true }), (minutes) => {
      // The person may have selected another meeting while the minutes were loading.
      if (place.followed?.id === card.group_id) room.open(recordReader(room, card, minutes, cost));
    });
  }

  newMeeting(): void {
    const { room } = this;
    room.attempt(
      room.link.request('members', {}),
      (roster) => void openForm(room, 'meeting', () => meetingForm(room, roster)),
    );
  }

  /** Opens the selected member's answer in a reader. If there is no answer, goes to the member's seat. */
  readAnswer(): void {
    const { seat_id, message_id } = this.place.turn!;
    this.place.select();
    if (message_id) this.read(seat_id, wholeText(this.room.link, message_id));
    else this.goToSeat();
  }

  copyAnswer(): void {
    const { room } = this;
    room.attempt(wholeText(room.link, this.place.turn?.message_id ?? ''), (text) => room.copy(safeText(text)));
  }

  readNotes(): void {
    const sections = this.place.notes.map(
      async (note) => `## ${headingOf(note)}\n\n${await wholeText(this.room.link, note.message_id)}`,
    );
    this.read(
      t('task and remarks'),
      Promise.all(sections).then((texts) => texts.join('\n\n')),
    );
  }

  /** Goes to the member's seat, or to its task in History if the seat has left the list. */
  goToSeat(): void {
    const { member, turn } = this.place;
    if (this.room.state.latestOn(member?.seat_id ?? '')) this.room.show('seats', member?.seat_id);
    else this.room.show('history', turn?.invocation_id);
  }

  private read(what: string, text: Promise<string>): void {
    const { room } = this;
    const { timeline, round } = this.place;
    const title = [what, round && nameOfRound(round), timeline?.card.title];
    room.attempt(text, (whole) => {
      const content = (columns: number): Scrollable => markdownContent(whole, columns, room.palette);
      room.open(new Reader(room, { title: title.filter(Boolean).join(' · '), content }));
    });
  }

  private cancel(id: string, title: string, line: string): void {
    const run = (): void => this.room.attempt(this.room.link.request('cancel', { id, max_bytes: 10_000 }));
    askToConfirm(this.room, { title, lines: [line], verb: 'cancel it', run });
  }
}
