import { createInterface, type Interface } from 'node:readline';
import { Refusal, troubleOf } from '../../../protocol/refusal.ts';
import { modeOf, type Mode } from '../../../features/teams/files/department-table.ts';
import { fold } from '../../../features/teams/files/spelling.ts';
import type { Context } from '../../context.ts';

export function yesOrNo(line: string): boolean | undefined {
  if (/^(y|yes|是|是的|有|好|对)$/.test(fold(line))) return true;
  return /^(n|no|否|不|不是|没有|无)$/.test(fold(line)) ? false : undefined;
}

/** The answer about the session mode is the mode's name, or its number in the question. */
export function modeIn(line: string): Mode | undefined {
  return modeOf(line) ?? (['auto', 'manual'] as const)[Number(fold(line)) - 1];
}

/** Asks one question at a time on the terminal. */
export class Interview {
  private readonly reader: Interface;
  private readonly lines: AsyncIterator<string, undefined>;

  constructor(
    private readonly context: Context,
    private readonly notUnderstood: string,
  ) {
    this.reader = createInterface({ input: context.stdin, terminal: false });
    this.lines = this.reader[Symbol.asyncIterator]();
  }

  say(text: string): void {
    this.context.stderr.write(`${text}\n`);
  }

  /** Asks until `read` returns a value. If `read` throws a refusal, shows it and asks again. */
  async ask<Answer>(question: string, read: (line: string) => Answer | undefined): Promise<Answer> {
    this.say(`\n${question}`);
    for (;;) {
      this.context.stderr.write('> ');
      const { value } = await this.lines.next();
      if (value === undefined)
        throw new Refusal('invalid_argument', 'The input ended before an answer.', { next: 'Run the command again.' });
      try {
        const answer = read(value.trim());
        if (answer !== undefined) return answer;
        this.say(this.notUnderstood);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        this.say(troubleOf(error));
      }
    }
  }

  close(): void {
    this.reader.close();
  }
}
