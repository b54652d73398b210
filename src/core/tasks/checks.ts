// A task's check and its worktree's set-up: who has to agree to them, and how they run.
import type { Answer } from '../../protocol/prompt.ts';
import { Refusal } from '../../protocol/refusal.ts';
import type { SettingsFile } from '../../settings/settings-file.ts';
import type { Confinement } from '../policy/confinement.ts';
import type { Scope, Verdict } from '../policy/scope.ts';
import type { Roster } from '../roster/roster.ts';
import { askToRun } from './consents.ts';
import { reasonIn } from './endings.ts';
import type { LiveTask } from './live-task.ts';
import { deniedCheckWarning } from './outcome.ts';
import type { Prompts } from './prompts.ts';
import { runShellStep, type ShellResult } from './shell-step.ts';
import { TaskSandbox } from './task-sandbox.ts';
import { tierOf } from './tier-now.ts';
import type { WorkFolders } from './work-folders.ts';

export type Site = Pick<Scope, 'cwd' | 'env' | 'tempFolders'>;

export class Checks {
  constructor(
    private readonly settings: SettingsFile,
    private readonly confinement: Confinement,
    private readonly roster: Roster,
    private readonly folders: WorkFolders,
    private readonly prompts: Prompts,
  ) {}

  /** Opens the prompt about a boss's check, unless the policy answers. The seat works while the person decides. */
  async askAhead(task: LiveTask): Promise<Verdict | undefined> {
    const { check: command, author } = task.record.spec;
    if (command === undefined) return undefined;
    const weigh = (): Promise<Verdict> =>
      this.prompts.weigh(task, this.scopeOf(task), { by: 'check', command, author });
    const verdict = await weigh();
    if (!verdict.answer && !task.isEnding && !task.record.granted?.includes('check'))
      task.checkConsent ??= this.prompts.askForConsent(task, 'check', askToRun('check', command), { verdict, weigh });
    return verdict;
  }

  /** Returns a warning if the check may not run. `waitFor` is called if the person has yet to answer. */
  async consent(
    task: LiveTask,
    waitFor: (answer: Promise<Answer | undefined>) => Promise<unknown>,
  ): Promise<string | undefined> {
    const { check: command = '', author } = task.record.spec;
    // The tier or the project's list may have been narrowed since the task began.
    const verdict = await this.askAhead(task);
    const isDenied = verdict?.answer?.decision === 'deny';
    if (isDenied) this.prompts.closeAllOf(task, 'check');
    // A check that the person or a script wrote needs no decision, unless a rule denies it.
    if (verdict?.answer && (isDenied || (author === 'boss' && !task.checkConsent))) {
      const answer = await this.prompts.askPerson(task, 'check', askToRun('check', command), { verdict });
      if (answer?.decision !== 'allow')
        return deniedCheckWarning + (isDenied ? ` The rule: ${verdict.rule}` : reasonIn(answer));
    } else if (task.checkConsent && !task.record.granted?.includes('check')) {
      await waitFor(task.checkConsent);
      const answer = await task.checkConsent;
      if (answer?.decision !== 'allow') return deniedCheckWarning + reasonIn(answer);
    }
    return undefined;
  }

  /** Call `consent` first. The result goes into the task's record too. */
  async run(task: LiveTask, site: Site): Promise<ShellResult> {
    const { check: command = '' } = task.record.spec;
    const { cwd, env } = site;
    const result = await runShellStep(task, { name: 'check', command, cwd, env, sandbox: this.sandboxFor(task, site) });
    if (result.exit_code !== 0) task.addWarnings(await this.folders.explainFailedCheck(task, cwd).catch(() => []));
    task.set({ check: { command: task.mask(command), ...result } });
    return result;
  }

  /** Refuses a command that a rule denies. With `followsSeat`, the command may run files that a seat wrote. */
  async runSetUp(task: LiveTask, command: string, site: Site, followsSeat = false): Promise<ShellResult> {
    const verdict = await this.prompts.weigh(task, this.scopeOf(task), { by: 'setup', command, author: 'user' });
    if (verdict.answer?.decision === 'allow') {
      const sandbox = followsSeat ? this.sandboxFor(task, site) : undefined;
      const result = await runShellStep(task, { name: 'setup', command, cwd: site.cwd, env: site.env, sandbox });
      if (sandbox && result.exit_code !== 0) {
        task.addWarnings([
          'The setup command ran in the sandbox, which blocks the network and hides credentials. The person can allow its hosts in sandbox.hosts, or use worktree.copy instead.',
        ]);
      }
      return result;
    }
    await this.prompts.askPerson(task, 'check', askToRun('setup', command), { verdict });
    throw new Refusal('denied_by_rule', `The worktree's setup command is denied by ${verdict.rule}.`, {
      next: "The person can change that rule, or the project's worktree.setup. The worktree stays until it is discarded.",
    });
  }

  private sandboxFor(task: LiveTask, { cwd, env, tempFolders }: Site): TaskSandbox | undefined {
    const scopeNow = (): Scope => ({ ...this.scopeOf(task), cwd, env, tempFolders });
    const isSandboxed = [task.record.tier, scopeNow().tier].includes('sandbox');
    return isSandboxed ? new TaskSandbox(task, scopeNow, this.confinement, this.prompts) : undefined;
  }

  private scopeOf(task: LiveTask): Scope {
    const { machine, caller, record } = task;
    const { access, cwd } = record;
    const tier = tierOf(task, this.roster, this.settings.current());
    return { tier, access, cwd, machine, env: machine.inherited(caller.env), tempFolders: [] };
  }
}
