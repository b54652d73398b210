import type { News } from './dialect.ts';

/**
 * Detects that a hook has made the model continue, for an agent that does not report this.
 * A model call that requested no tool was the answer, so a hook caused any text or model call that directly follows it.
 */
export class GoingOn {
  private hasAnswered = false;

  /** `reset` is for the end of a prompt, and for a model call that is tried again. */
  hear(step: 'text' | 'model call ended' | 'tool' | 'reset'): News | undefined {
    const goesOn = this.hasAnswered && (step === 'text' || step === 'model call ended');
    this.hasAnswered = step === 'model call ended';
    return goesOn ? { type: 'answered' } : undefined;
  }
}
