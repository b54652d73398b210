import type { TurnEnd } from '../../providers/provider.ts';
import type { Language } from '../../text/preamble.ts';
import { flawsIn } from '../typed-answers/validator.ts';
import { briefForFlaws, type Brief } from './brief.ts';
import type { LiveTask } from './live-task.ts';

/** Enforces a task's `output_schema`. An invalid answer goes back to the seat once. A second fails the task. */
export class TypedAnswer {
  private wasSentBack = false;

  constructor(
    private readonly task: LiveTask,
    private readonly schema: Record<string, unknown>,
    private readonly language: Language,
  ) {}

  /** Returns the task's result after a turn, and the brief to send if the seat gets another try. */
  async judge(end: TurnEnd): Promise<{ end: TurnEnd; next?: Brief }> {
    const { task, schema } = this;
    const isCliVerdict = end.status === 'failed' && end.code === 'invalid_output';
    if (end.status !== 'succeeded' && !isCliVerdict) return { end };
    const flaws = isCliVerdict ? [end.message] : await flawsIn(task.answer.whole(), schema);
    if (flaws.length === 0) return { end };

    const said = task.mask(flaws.join('; '));
    const message = `The answer does not fit output_schema: ${said}.`;
    const failed: TurnEnd = { status: 'failed', code: 'invalid_output', message };
    if (this.wasSentBack) return { end: failed };
    this.wasSentBack = true;
    task.note({ type: 'notice', text: `The answer does not fit output_schema: ${said}. The seat gets one more try.` });
    task.answer.interrupt();
    return { end: failed, next: { text: briefForFlaws(flaws, schema, this.language) } };
  }
}
