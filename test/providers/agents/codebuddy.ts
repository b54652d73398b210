import { codebuddy } from '../../../src/providers/codebuddy.ts';
import type { Agent } from '../agent.ts';
import { tool } from '../seat.ts';

export const agent: Agent = {
  provider: codebuddy,
  model: 'gpt-5.5',
  served: 'gpt-5.5',
  effortOf: (body) => body.reasoning_effort,
  read: (file_path) => tool('Read', { file_path }),
};
