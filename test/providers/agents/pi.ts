import { pi } from '../../../src/providers/pi.ts';
import type { Agent } from '../agent.ts';
import { tool } from '../seat.ts';

// Pi passes on a model that it does not know once it is told who serves it.
const launch = (request) => pi.launch({ ...request, options: request.model ? { provider: 'mock' } : {} });

export const agent: Agent = {
  provider: { ...pi, launch },
  takesAnyModel: true,
  model: 'mock/other-model',
  served: 'other-model',
  cost: 0.0006,
  effortOf: (body) => body.reasoning_effort,
  read: (path) => tool('read', { path }),
  serverFault: { reportsRetries: true },
};
