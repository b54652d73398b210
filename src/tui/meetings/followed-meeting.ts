import { messageOf } from '../../protocol/refusal.ts';
import type { MeetingCard } from '../../protocol/room.ts';
import type { Timeline } from '../../protocol/timeline.ts';
import type { Room } from '../room.ts';

/** One meeting's timeline, asked for again whenever its card has changed. */
export class FollowedMeeting {
  timeline?: Timeline;
  error?: string;
  private askedFor?: { card?: MeetingCard };
  private isAsking = false;

  constructor(
    private readonly room: Pick<Room, 'link' | 'changed'>,
    readonly id: string,
  ) {}

  /** A meeting that is older than the room's snapshot has no card there. */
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
