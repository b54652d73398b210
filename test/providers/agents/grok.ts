import { grok } from '../../../src/providers/grok.ts';
import type { Agent } from '../agent.ts';
import { tool } from '../seat.ts';

export const agent: Agent = {
  provider: grok,
  model: 'other-model',
  served: 'other-model',
  effortOf: (body) => body.reasoning_effort,
  read: (target_file) => tool('read_file', { target_file }),
  serverFault: { reportsRetries: true, outlastsTest: true },
};
