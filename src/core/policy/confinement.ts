// What the tier `sandbox` means: the bounds that commands run in, and the answers that follow from them.
import type { Ask } from '../../protocol/prompt.ts';
import type { Scope, Verdict } from './scope.ts';

export class Confinement {
  /** Undefined where the sandbox has no say. */
  decide({ tier, access }: Scope, ask: Ask): Promise<Verdict | undefined> {
    const isConfined = ask.kind === 'permission' && ask.action.type === 'command' && ask.action.isConfined;
    const passes = isConfined && (tier === 'sandbox' || access === 'read');
    return Promise.resolve(passes ? { answer: { decision: 'allow' }, rule: 'sandbox' } : undefined);
  }
}
