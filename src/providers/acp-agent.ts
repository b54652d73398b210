import * as z from 'zod';
import { usualAbilities, type Provider } from './provider.ts';
import { listOverAcp } from './sessions/acp.ts';
import { AcpThread } from './wire/acp/thread.ts';

/** Any agent that speaks the Agent Client Protocol. ACP has no tiers: the agent decides what it asks about. */
export function acpAgent(id: string, command: string[]): Provider {
  return {
    id,
    command,
    advice: {
      install: `Install ${command[0] ?? id}.`,
      login: `Have the person sign in to ${id} with its own command.`,
    },
    about: {
      name: 'Any ACP agent',
      unasked: 'Whatever the agent chooses not to ask about. ACP has no tiers, so configure the agent itself to ask.',
    },
    // Only the handshake reveals whether the agent can fork or take images. If not, the task fails as `unsupported`.
    abilities: { ...usualAbilities, fork: true, images: true, usage: 'cost' },
    options: z.strictObject({}),
    sessions: { list: listOverAcp },
    launch: () => ({ args: [], env: {} }),
    connect: (pipes, request, emit) => new AcpThread(pipes, request, emit),
  };
}
