import type { Settings } from './schema.ts';

const rules = {
  off: 'Start tasks and meetings only when the person asks.',
  meetings: 'You may hold meetings without being asked. Start tasks only when the person asks.',
  split:
    'You may start tasks without being asked. Only one agent may edit files at a time, including you. Hold meetings only when the person asks.',
  parallel:
    'You may start tasks and meetings without being asked. Several agents may edit files at once if their work is independent.',
};

/** The rule that tells a boss what it may start without being asked. */
export function orchestrationRule({ orchestration, orchestration_rule = '' }: Settings): string {
  return orchestration === 'custom' ? orchestration_rule : rules[orchestration];
}

/** At `split`, `parallel` and `custom`, a boss chooses by post, and posts replace the task defaults. */
export function usesPosts({ orchestration }: Settings): boolean {
  return orchestration !== 'off' && orchestration !== 'meetings';
}
