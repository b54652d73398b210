import { deepseek } from '../../../src/providers/deepseek.ts';
import { fixture } from '../../support/fixture.ts';
import type { Agent } from '../agent.ts';

export const agent: Agent = {
  provider: { ...deepseek, command: [process.execPath, fixture('stand-ins/dsh.mjs')] },
  model: 'deepseek-v4-pro',
  wholeMessages: true,
  noExitCode: true,
  noShellForReading: true,
};
