// "May this run?" is decided here, at the moment of use, for a seat's tool calls and for a task's check.
import { resolve } from 'node:path';
import { Repository } from '../../git/repository.ts';
import type { Machine } from '../../process/machine.ts';
import type { Answer, Ask } from '../../protocol/prompt.ts';
import type { Author } from '../../protocol/task.ts';
import type { SettingsFile } from '../../settings/settings-file.ts';
import { isWithin } from '../../text/paths.ts';
import { allowsCommand, projectsAround } from './projects.ts';
import { tierAnswer, type SeatTerms } from './tier-answer.ts';

/** The terms of the task that wants to do something, as they stand now. */
export type Scope = SeatTerms & { machine: Machine };

export type Use = { by: 'seat'; ask: Ask } | { by: 'check'; command: string; author: Author };

/** A command that a project's list could allow, and the project whose list it would be added to. */
export interface Listable {
  command: string;
  folder: string;
  scope: Scope;
  project: { path: string; root: string };
}

/** Without `answer`, somebody has to be asked. `rule` names the setting that gave the answer. */
export interface Verdict {
  answer?: Answer;
  rule?: string;
  listable?: Listable;
}

/** Gives the same folder in the checkout that a worktree was made from. Any other folder is its own origin. */
export type OriginOf = (folder: string, machine: Machine) => Promise<string>;

export class Policy {
  constructor(
    private readonly home: string,
    private readonly settings: SettingsFile,
    private readonly originOf: OriginOf,
  ) {}

  async decide(scope: Scope, use: Use): Promise<Verdict> {
    if (use.by === 'check') {
      // A check runs outside the host's sandbox, so a boss's check needs approval.
      const isTrusted = use.author !== 'boss' || scope.tier === 'full';
      return isTrusted ? { answer: { decision: 'allow' } } : this.byProjectList(use.command, scope.cwd, scope);
    }
    const { ask } = use;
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
