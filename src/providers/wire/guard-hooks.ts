// A read task runs none of the person's hooks, because a hook can write. But some hooks are guards, which keep a brief
// or a secret file from the model. The result warns a person who has such a hook that it did not run.
import type { SeatEvent } from '../provider.ts';

/** The CLIs spell these two events alike, except for the case of the first letter. */
export function isGuardHook(event: string): boolean {
  return /^(UserPromptSubmit|PreToolUse)$/i.test(event);
}

export const guardsOff = {
  type: 'warning',
  text: "The person's hooks did not run, because a hook could write in a read task. Any hook that blocks briefs or file reads was skipped too.",
} satisfies SeatEvent;
