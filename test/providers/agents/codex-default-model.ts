// With a real model name, Codex has different tools. It calls most of them from JavaScript, and its questions do not
// block the turn.
import { codex } from '../../../src/providers/codex.ts';
import type { Agent } from '../agent.ts';
import { tool } from '../seat.ts';
import { agent as plain } from './codex.ts';

export const defaultModel = 'gpt-6.3-astra';

export const agent: Agent = {
  ...plain,
  provider: {
    ...codex,
    id: `codex on ${defaultModel}`,
    command: [...codex.command, '-c', `model="${defaultModel}"`],
    // Without `tried`, the background suite skips this variant. That suite goes through the supervisor, which can run
    // only built-in providers.
    about: { ...codex.about, tried: undefined },
  },
  model: 'gpt-6.2-sol',
  served: 'gpt-6.2-sol',
  answersAsMessages: true,
  subagent: (message) =>
    `${tool('spawn_agent', { task_name: `part_${message.length}`, message })} ${tool('wait_agent', {})}`,
};
