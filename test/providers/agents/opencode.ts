import { opencode } from '../../../src/providers/opencode.ts';
import type { Agent } from '../agent.ts';
import { tool } from '../seat.ts';

export const agent: Agent = {
  provider: opencode,
  model: 'mock/other-model',
  served: 'other-model',
  cost: 0.0006,
  effortOf: (body) => body.reasoning_effort,
  read: (filePath) => tool('read', { filePath }),
  blocks: { 429: null },
  serverFault: { outlastsTest: true },
};
