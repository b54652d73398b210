import type { Answer, Ask } from '../../protocol/prompt.ts';
import type { SeatEvent, TurnEnd } from '../provider.ts';

/** `answer` is undefined if the prompt was withdrawn, or its turn ended first. */
export type Reply = (answer: Answer | undefined) => void;

/** The prompt for one of the CLI's requests, and the response to send the CLI for each answer. */
export interface Relay {
  ask: Ask;
  resultOf: (answer: Answer) => object;
}

export const noTask: Answer = { decision: 'deny', reason: 'No task is running, so nobody can answer this.' };

/** Enforces the contract of `Thread` for every protocol: each turn ends once, and no prompt is open outside a turn. */
export class Turns<Turn> {
  /** The protocol's state for the running turn. */
  current?: Turn;
  private readonly prompts = new Map<string, Reply>();
  private promptCount = 0;
  private failure?: TurnEnd;

  constructor(private readonly emit: (event: SeatEvent) => void) {}

  get isAsking(): boolean {
    return this.prompts.size > 0;
  }

  /** Returns false if the process has already failed. The turn is then finished with that failure. */
  begin(turn: Turn): boolean {
    this.current = turn;
    if (this.failure) this.finish(this.failure);
    return !this.failure;
  }

  finish(outcome: TurnEnd, deniedTools: string[] = []): void {
    if (!this.current) return;
    this.current = undefined;
    this.withdrawAll();
    this.emit({ type: 'finished', outcome, ...(deniedTools.length > 0 && { deniedTools }) });
  }

  /** Ends this turn and every later one. A handshake can fail before the first `send`. */
  fail(outcome: TurnEnd): void {
    this.finish((this.failure ??= outcome));
  }

  /** Returns a function that withdraws the prompt. */
  ask(ask: Ask, reply: Reply): () => void {
    const key = String(++this.promptCount);
    if (this.current) {
      this.prompts.set(key, reply);
      this.emit({ type: 'prompt', key, ask });
    } else {
      reply(noTask);
    }
    return () => this.withdraw(key);
  }

  answer(key: string, answer: Answer): void {
    this.take(key)?.(answer);
  }

  withdrawAll(): void {
    for (const key of [...this.prompts.keys()]) this.withdraw(key);
  }

  private withdraw(key: string): void {
    const reply = this.take(key);
    if (!reply) return;
    reply(undefined);
    this.emit({ type: 'prompt_withdrawn', key });
  }

  private take(key: string): Reply | undefined {
    const reply = this.prompts.get(key);
    this.prompts.delete(key);
    return reply;
  }
}
