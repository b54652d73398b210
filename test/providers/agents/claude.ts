import { claude } from '../../../src/providers/claude.ts';
import type { Agent } from '../agent.ts';
import { tool } from '../seat.ts';

export const agent: Agent = {
  provider: claude,
  model: 'claude-sonnet-4-5',
  served: 'claude-sonnet-4-5',
  cost: 0.0006,
  takesAnyModel: true,
  effortOf: (body) => body.output_config.effort,
  read: (file_path) => tool('Read', { file_path }),
  serverFault: { reportsRetries: true },
  fewRetries: { CLAUDE_CODE_MAX_RETRIES: '1' },
  // Claude Code refuses its bypass mode to root.
  noFullTier: process.getuid() === 0,
};
