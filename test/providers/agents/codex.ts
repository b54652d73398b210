import { expect } from 'vitest';
import { codex } from '../../../src/providers/codex.ts';
import type { Agent } from '../agent.ts';

export const agent: Agent = {
  provider: codex,
  model: 'other-model',
  served: 'other-model',
  takesAnyModel: true,
  effortOf: (body) => body.reasoning.effort,
  shownCommand: (command) => expect.stringMatching(`^\\S*sh -l?c '${command}'$`),
  serverFault: { reportsRetries: true },
};
