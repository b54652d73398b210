// "May this run?" is decided here, at the moment of use, for a seat's tool calls and for a task's check.
import { resolve } from 'node:path';
import { Repository } from '../../git/repository.ts';
import type { SettingsFile } from '../../settings/settings-file.ts';
import { isWithin } from '../../text/paths.ts';
import type { Confinement } from './confinement.ts';
import { allowsCommand, projectsAround } from './projects.ts';
import type { OriginOf, Scope, Use, Verdict } from './scope.ts';
import { tierAnswer } from './tier-answer.ts';

export class Policy {
  constructor(
    private readonly home: string,
    private readonly settings: SettingsFile,
    private readonly originOf: OriginOf,
    readonly confinement: Confinement,
  ) {}

  async decide(scope: Scope, use: Use): Promise<Verdict> {
    if (use.by === 'check') {
      // Below the tier `sandbox` a check runs unconfined, outside the host's sandbox too, so a boss's needs approval.
      const isTrusted = use.author !== 'boss' || scope.tier === 'sandbox' || scope.tier === 'full';
      return isTrusted ? { answer: { decision: 'allow' } } : this.byProjectList(use.command, scope.cwd, scope);
    }
    const { ask } = use;
    const inSandbox = await this.confinement.decide(scope, ask);
    if (inSandbox) return inSandbox;
    const answer = await tierAnswer(ask, scope, scope.machine.homeBeside(this.home), scope.machine);
    // A read-only task gets nothing from a project's list.
    if (answer || ask.kind !== 'permission' || ask.action.type !== 'command' || scope.access === 'read')
      return { answer };
    return this.byProjectList(ask.action.command, resolve(scope.cwd, ask.action.cwd ?? '.'), scope);
  }

  /** A project's allow list also applies in its worktrees. */
  async byProjectList(command: string, folder: string, scope: Scope): Promise<Verdict> {
    const { machine, env } = scope;
    const origin = await machine.realPath(await this.originOf(folder, machine));
    if (origin === undefined || command.trim() === '') return {};
    const projects = await projectsAround(origin, this.settings.current(), env.HOME, machine);
    const allowing = projects.find((project) => allowsCommand(project, command));
    if (allowing) return { answer: { decision: 'allow' }, rule: `projects.${allowing.path}.allow` };

    // "Always" adds to the innermost project in the settings, or else the repository's top, or else the folder.
    const listable = { command, folder, scope };
    if (projects[0]) return { listable: { ...listable, project: projects[0] } };
    const found = await new Repository(machine, folder, env).top();
    const top = found && (await this.originOf(found, machine));
    const root = top && isWithin(top, origin) ? top : origin;
    return { listable: { ...listable, project: { path: root, root } } };
  }
}
