import type { News } from './dialect.ts';

/**
 * For an agent that does not say when a hook makes the model go on. A model call that asked for no tool was the answer,
 * so any text or model call that follows it at once is a hook's doing.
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
