// `--on-prompt`: what `run`, `meet` and `land` do with the prompts of the work that they started.
import type { RoomLink } from '../client/room-link.ts';
import type { Environment } from '../process/machine.ts';
import type { OpenPrompt } from '../protocol/prompt.ts';
import { Refusal } from '../protocol/refusal.ts';
import type { TaskCard } from '../protocol/room.ts';
import { abridged } from '../text/bytes.ts';
import { maskedJson, maskFor } from '../text/mask.ts';
import { subjectsOf } from '../text/permission-parts.ts';
import { promptText } from '../text/prompt-text.ts';
import { safeLine } from '../text/safe-text.ts';
import type { Context } from './context.ts';
import { howToAllow } from './print/how-to-allow.ts';
import { relayPrompts } from './relay-prompts.ts';
import type { PromptHandler } from './watch-prompts.ts';

export interface OnPromptFlag {
  onPrompt: 'wait' | 'deny' | 'fail';
}

const advice = 'To run unattended, give `--on-prompt deny` or `--on-prompt fail`.\n';
const nobodyIsThere = {
  permission: 'This run is unattended, so nobody can allow this. Go on without it, and say what you left undone.',
  question: 'This run is unattended, so nobody can answer. Use your own judgement, and say what you assumed.',
};

export class OnPrompt {
  readonly handle: PromptHandler;
  readonly isUnattended: boolean;
  /** Why a prompt ended a task, round or landing, by its id. */
  private readonly failures = new Map<string, string>();
  private readonly declined = new Set<{ id: string; warning: string }>();
  private readonly stuck: Promise<never>;
  private giveUp: (error: unknown) => void = () => {};

  /**
   * `workOf` returns the id of the task, round or landing that a task belongs to, if this command started that work.
   */
  constructor(
    private readonly mode: OnPromptFlag['onPrompt'],
    private readonly link: RoomLink,
    private readonly context: Context,
    private readonly workOf: (task: TaskCard) => Promise<string | undefined>,
  ) {
    this.isUnattended = mode !== 'wait';
    this.handle = this.isUnattended
      ? (prompt, task) => this.decline(prompt, task).catch(this.giveUp)
      : relayPrompts(link, context, advice);
    this.stuck = new Promise((_, reject) => (this.giveUp = reject));
    this.stuck.catch(() => {});
  }

  /** Whether a prompt has ended any of the work. */
  get hasFailed(): boolean {
    return this.failures.size > 0;
  }

  /** Waits for the work's exit code. Rejects if neither denying a prompt nor cancelling worked, to avoid a hang. */
  async exitCodeOf(work: Promise<number>): Promise<number> {
    const code = await Promise.race([work, this.stuck]);
    return this.hasFailed ? 1 : code;
  }

  /**
   * Adds a warning for each declined prompt, for scripts that read only the JSON. `only` limits the warnings to one
   * task, round or landing.
   */
  withWarnings(others: string[] = [], only?: string): string[] | undefined {
    const own = [...this.declined, ...[...this.failures].map(([id, warning]) => ({ id, warning }))];
    const all = [...others, ...own.filter(({ id }) => id === (only ?? id)).map(({ warning }) => warning)];
    return all.length > 0 ? all : undefined;
  }

  private async decline(shown: OpenPrompt, task: TaskCard): Promise<void> {
    const { stderr, env, home } = this.context;
    const id = await this.workOf(task);
    if (id === undefined || this.failures.has(id)) return;

    // Mask secrets. A command with a terminal receives the prompt unmasked, but this output goes to a log.
    const prompt = JSON.parse(maskedJson(shown, maskFor(env as Environment))) as OpenPrompt;
    const remedy = safeLine(howToAllow(prompt, task, home.settings));
    const name = `prompt ${prompt.prompt_id} (${subjectOf(prompt)})`;
    const verb = this.mode === 'deny' ? 'Denying it' : `Cancelling ${id}`;
    stderr.write(`\n${promptText(prompt)}${verb}, because of --on-prompt ${this.mode}. ${remedy}\n`);
    if (this.mode === 'deny' && (await this.deny(prompt, name, id))) return;
    this.failures.set(id, `--on-prompt ${this.mode} cancelled ${id} at ${name}. ${remedy}`);
    await this.link.request('cancel', { id });
  }

  /** Returns whether the prompt is now closed. A denial can fail: an older supervisor accepts none from a script. */
  private async deny({ prompt_id, ask }: OpenPrompt, name: string, id: string): Promise<boolean> {
    // Record the denial first, because the task's result can arrive before the reply to the denial.
    const note = { id, warning: `--on-prompt deny denied ${name}.` };
    this.declined.add(note);
    try {
      await this.link.answer(prompt_id, { decision: 'deny', reason: nobodyIsThere[ask.kind] });
      return true;
    } catch (error) {
      const { code, message } = Refusal.from(error);
      this.declined.delete(note);
      this.context.stderr.write(`The prompt could not be denied: ${safeLine(message)}\n`);
      return code === 'already_answered' || code === 'prompt_closed';
    }
  }
}

function subjectOf({ ask }: OpenPrompt): string {
  const subjects =
    ask.kind === 'question' ? ask.questions.map(({ question }) => question) : subjectsOf(ask.action, ask.tool_name);
  return safeLine(abridged(subjects.join(', '), 300));
}
