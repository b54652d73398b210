import { antigravity } from '../../../src/providers/antigravity.ts';
import { fixture } from '../../support/fixture.ts';
import type { Agent } from '../agent.ts';

export const agent: Agent = {
  provider: { ...antigravity, command: [process.execPath, fixture('stand-ins/agy.mjs')] },
  model: 'gemini-pro-high',
  blocks: { 401: 'authentication_failed' },
};
