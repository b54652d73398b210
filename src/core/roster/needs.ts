// What a request needs of its CLI, beyond running a brief.
import { Refusal } from '../../protocol/refusal.ts';
import { builtInProviders } from '../../providers/built-in.ts';
import type { Abilities, Provider } from '../../providers/provider.ts';

const needs = {
  fork: {
    isMet: (can: Abilities) => can.fork,
    lack: 'cannot fork a thread',
    otherwise: 'Omit fork to continue the thread, or start a new seat and forward what it needs to know.',
  },
  images: {
    isMet: (can: Abilities) => can.images,
    lack: 'takes no images',
    otherwise: 'Use one of those CLIs, or omit images.',
  },
  output_schema: {
    isMet: (can: Abilities) => can.outputSchema !== 'none',
    lack: 'cannot take an output_schema',
    otherwise: 'Use one of those CLIs, or omit output_schema.',
  },
};
export type Need = keyof typeof needs;

export class UnmetNeed extends Refusal {}

export function checkNeeds({ id, abilities }: Provider, asked: Need[] = []): void {
  const unmet = asked.map((name) => needs[name]).find(({ isMet }) => !isMet(abilities));
  if (!unmet) return;
  const able = builtInProviders.filter((other) => other.id !== id && unmet.isMet(other.abilities));
  throw new UnmetNeed('unsupported', `${id} ${unmet.lack}.`, {
    next: `These CLIs can: ${able.map((other) => other.id).join(', ')}. ${unmet.otherwise}`,
  });
}
