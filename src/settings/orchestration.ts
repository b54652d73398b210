import type { Settings } from './schema.ts';

const rules = {
  off: 'Start tasks and meetings only when the person asks.',
  meetings: 'You may hold meetings unasked. Start tasks only when the person asks.',
  split:
    'You may start tasks unasked, with one writer at a time, yourself included. Hold meetings only when the person asks.',
  parallel: 'You may start tasks and meetings unasked, and several writers at once where their work is independent.',
};

/** The rule that tells a boss what it may start without being asked. */
export function orchestrationRule({ orchestration, orchestration_rule = '' }: Settings): string {
  return orchestration === 'custom' ? orchestration_rule : rules[orchestration];
}

/** At `split`, `parallel` and `custom`, a boss chooses by post, and posts replace the task defaults. */
export function usesPosts({ orchestration }: Settings): boolean {
  return orchestration !== 'off' && orchestration !== 'meetings';
}
