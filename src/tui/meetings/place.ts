import { isRoundId, partsOf } from '../../protocol/meeting.ts';
import { messageOf } from '../../protocol/refusal.ts';
import type { MeetingCard } from '../../protocol/room.ts';
import type { Note, Timeline, TimelineRound, Turn } from '../../protocol/timeline.ts';
import type { Room } from '../room.ts';
import { ListCursor } from '../sheets/list-cursor.ts';
import { toReview, turnIn } from './turns.ts';

const within = (index: number, length: number): number => Math.max(0, Math.min(length - 1, index));

/** Where the person is: which meeting, which round and which member. */
export class Place {
  readonly list = new ListCursor<MeetingCard>(({ group_id }) => group_id);
  followed?: FollowedMeeting;
  /**
   * The defaults are the newest meeting, its last round, and the first member to review (or else the round's first).
   */
  private chosen: { meeting?: string; round?: number; member?: string } = {};

  constructor(private readonly room: Pick<Room, 'link' | 'state' | 'changed'>) {}

  get timeline(): Timeline | undefined {
    return this.followed?.timeline;
  }

  get round(): TimelineRound | undefined {
    const rounds = this.timeline?.rounds ?? [];
    return rounds[(this.chosen.round ?? 0) - 1] ?? rounds.at(-1);
  }

  get member(): Timeline['members'][number] | undefined {
    const id = this.chosen.member ?? toReview(this.round)[0] ?? this.round?.seats[0]?.seat_id;
    return this.timeline?.members.find((member) => member.id === id) ?? this.timeline?.members[0];
  }

  get turn(): Turn | undefined {
    return turnIn(this.round, this.member?.id);
  }

  /** The notes of the selected round. Notes from before the first round are shown with the first round. */
  get notes(): Note[] {
    return this.timeline?.notes.filter(({ round }) => Math.max(1, round) === (this.round?.round ?? 1)) ?? [];
  }

  /** Updates the list and the selected meeting. Call it only for the visible view. */
  keepUp(): void {
    const { meetings } = this.room.state;
    const cards = [...meetings.values()].sort((one, other) => other.created_at - one.created_at);
    const id = this.chosen.meeting ?? cards[0]?.group_id;
    if (id !== this.followed?.id) this.followed = id === undefined ? undefined : new FollowedMeeting(this.room, id);
    void this.followed?.keepUp(meetings.get(id ?? ''));
    const old = this.timeline && !meetings.has(this.timeline.card.group_id) ? [this.timeline.card] : [];
    this.list.setItems([...cards, ...old]);
    this.list.select(id ?? '');
  }

  /** By the id of a meeting, or of a round or an entry of it. */
  reveal(id: string, member?: string): void {
    const [meeting, number] = partsOf(id);
    this.chosen = { meeting, round: isRoundId(id) ? number : undefined, member };
    if (this.followed?.error) this.followed = undefined;
    this.keepUp();
  }

  moveInList(move: (list: ListCursor<MeetingCard>) => void): void {
    move(this.list);
    if (this.list.selected) this.reveal(this.list.selected.group_id);
  }

  stepRound(by: number): void {
    const rounds = this.timeline?.rounds ?? [];
    this.select(this.member?.id, within((this.round?.round ?? 1) - 1 + by, rounds.length) + 1);
  }

  stepMember(by: number): void {
    const members = this.timeline?.members ?? [];
    this.select(members[within(members.findIndex((member) => member === this.member) + by, members.length)]?.id);
  }

  /** Selects a member and a round. While the last round is selected, the selection follows each new round. */
  select(member = this.member?.id, round = this.round?.round): void {
    const isLast = round === this.timeline?.rounds.length;
    this.chosen = { meeting: this.followed?.id, round: isLast ? undefined : round, member };
    const task = this.room.state.tasks.get(this.turn?.invocation_id ?? '');
    if (task?.unread) this.room.link.markRead(task.invocation_id);
  }
}

/** One meeting's timeline, fetched again whenever the meeting's card changes. */
class FollowedMeeting {
  timeline?: Timeline;
  error?: string;
  private askedFor?: { card?: MeetingCard };
  private isAsking = false;

  constructor(
    private readonly room: Pick<Room, 'link' | 'changed'>,
    readonly id: string,
  ) {}

  /** `card` is undefined for a meeting that is too old to be in the room's snapshot. */
  async keepUp(card: MeetingCard | undefined): Promise<void> {
    if (this.isAsking || (this.askedFor && this.askedFor.card === card)) return;
    this.askedFor = { card };
    this.isAsking = true;
    const { rounds = [], notes = [] } = this.timeline ?? {};
    const since_round = rounds.at(-1)?.round ?? 0;
    const isSettled = ({ round }: { round: number }): boolean => round < since_round;
    try {
      const news = await this.room.link.request('timeline', { group_id: this.id, since_round });
      this.timeline = {
        ...news,
        rounds: [...rounds.filter(isSettled), ...news.rounds],
        notes: [...notes.filter(isSettled), ...news.notes],
      };
      this.error = undefined;
    } catch (error) {
      this.error = messageOf(error);
    }
    this.isAsking = false;
    this.room.changed();
  }
}
