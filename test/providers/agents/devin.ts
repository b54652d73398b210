import { devin } from '../../../src/providers/devin.ts';
import { fixture } from '../../support/fixture.ts';
import type { Agent } from '../agent.ts';

export const agent: Agent = {
  provider: { ...devin, command: [process.execPath, fixture('stand-ins/devin.mjs')] },
  model: 'swe-2-high',
  blocks: { 401: 'authentication_failed' },
};
