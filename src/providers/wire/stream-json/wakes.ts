// Claude Code wakes its model with a notification from a background command, a monitor or an asynchronous hook. Each
// one passes through seatmux's UserPromptSubmit hook. A notification that the hook blocks stays in the thread, and the
// model reads it with the next brief.
import type { Turn } from './turn.ts';

/** The reason that seatmux's hook gives. It distinguishes this hook's notice from those of the person's hooks. */
export const wakeRefusal = 'seatmux keeps this for the next task.';

/** Decides which of the messages that Claude Code submits may reach the model. */
export class Wakes {
  private runId?: string;

  /** `runId` is the same for all messages that join one run of the model. */
  admits(prompt: string, runId: string | undefined, turn: Turn | undefined): boolean {
    if (!turn) return false;
    const isAdmitted = !isNews(prompt) || (turn.started && (runId === this.runId || turn.awaits(prompt)));
    if (isAdmitted) this.runId = runId;
    return isAdmitted;
  }
}

export function isNews(prompt: string): boolean {
  return prompt.trimStart().startsWith('<task-notification>');
}
