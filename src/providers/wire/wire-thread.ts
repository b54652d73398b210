import type { Answer } from '../../protocol/prompt.ts';
import { messageOf } from '../../protocol/refusal.ts';
import type { Image, SeatEvent, SlashCommand, Thread } from '../provider.ts';
import { blockCodeOf, failure } from './failure.ts';
import { Turns } from './turns.ts';

/** The part of a `Thread` that is the same for every protocol. */
export abstract class WireThread<Turn> implements Thread {
  protected readonly turns = new Turns<Turn>((event) => this.emit(event));

  constructor(protected readonly emit: (event: SeatEvent) => void) {}

  /** A probe is a turn with no brief. */
  abstract send(brief?: string, command?: SlashCommand, images?: Image[]): void;
  abstract interrupt(): void;

  probe(): void {
    this.send();
  }

  answer(key: string, answer: Answer): void {
    this.turns.answer(key, answer);
  }

  protected failLaunch(error: unknown): void {
    const message = messageOf(error);
    this.turns.fail(failure(message, blockCodeOf(message), 'launch_error'));
  }
}
