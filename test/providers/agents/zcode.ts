import { zcode } from '../../../src/providers/zcode.ts';
import type { Agent } from '../agent.ts';
import { tool } from '../seat.ts';

export const agent: Agent = {
  provider: zcode,
  model: 'mock/other-model',
  usageAtEnd: true,
  served: 'other-model',
  effortOf: (body) => body.reasoning_effort,
  read: (file_path) => tool('Read', { file_path }),
  noShellForReading: true,
};
