import { acpAgent } from '../../../src/providers/acp-agent.ts';
import { scriptedSeat } from '../../support/sandbox.ts';
import type { Agent } from '../agent.ts';

export const agent: Agent = {
  provider: acpAgent('scripted', scriptedSeat),
  model: 'large',
  cost: 0.001,
  noFullTier: true,
};
