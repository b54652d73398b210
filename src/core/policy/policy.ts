// Decides whether a seat's tool call, a check or a worktree's set-up may run, at the moment that it is about to.
import { isAbsolute } from 'node:path';
import { Repository } from '../../git/repository.ts';
import type { Action, Ask } from '../../protocol/prompt.ts';
import type { SettingsFile } from '../../settings/settings-file.ts';
import { isWithin } from '../../text/paths.ts';
import { readCommandLine, type CommandLine } from './command-line.ts';
import type { Confinement } from './confinement.ts';
import { hostEntry } from './hosts.ts';
import { judgeParts } from './parts.ts';
import { projectsAround, type Project } from './projects.ts';
import { denies, rulesFrom, type Rule } from './rules.ts';
import type { Offer, OriginOf, Part, Scope, Use, Verdict } from './scope.ts';
import { Surroundings } from './surroundings.ts';
import { tierAnswer } from './tier-answer.ts';
import { allowedBy, deniedByRule, deniedToReader } from './verdicts.ts';

type Command = Extract<Action, { type: 'command' }>;

export class Policy {
  constructor(
    private readonly home: string,
    private readonly settings: SettingsFile,
    private readonly originOf: OriginOf,
    readonly confinement: Confinement,
  ) {}

  async decide(scope: Scope, use: Use): Promise<Verdict> {
    if (use.by !== 'seat')
      return this.decideStep(scope, { type: 'command', command: use.command }, use.author === 'boss');
    const { ask } = use;
    if (ask.kind === 'question') return {};
    const { action } = ask;
    if (action.type === 'command') return this.decideCommand(scope, ask, action);
    const verdict = await this.byTier(scope, ask);
    if (verdict?.answer || action.type !== 'connect') return verdict ?? {};
    const project = await this.projectFor(scope.cwd, scope);
    return {
      offer: project && { project, always: { list: 'sandbox.hosts', entry: hostEntry(action.host, action.port) } },
    };
  }

  private async decideCommand(scope: Scope, ask: Ask, action: Command): Promise<Verdict> {
    const { tier, access, isReadOnlyEnforced } = scope;
    const objection = tier === 'full' && access === 'write' ? undefined : await this.objectionTo(action, scope);
    if (objection?.decision === 'deny') return deniedByRule(objection);
    const verdict = await this.byTier(scope, ask);
    // A verdict with no answer is final too: the sandbox wants a prompt, whatever the allow rules say.
    if (verdict && !(objection && verdict.answer?.decision === 'allow')) return verdict;
    if (access === 'write') return this.byAllowRules(action, scope, objection);

    // A read-only task gets nothing from the allow rules.
    const parts = await this.partsOf(await readCommandLine(action.command), action, scope);
    if (!parts.every(isAllowed)) return isReadOnlyEnforced && !action.isConfined ? deniedToReader(parts) : { parts };
    if (objection) return { parts: [objection] };
    return tier === 'ask' ? { parts: parts.map(relayed) } : allowedByParts(parts);
  }

  /** Decides on a check or a set-up command. */
  private async decideStep(scope: Scope, action: Command, isFromBoss: boolean): Promise<Verdict> {
    const { tier } = scope;
    const objection = tier === 'full' ? undefined : await this.objectionTo(action, scope);
    if (objection?.decision === 'deny') return deniedByRule(objection);
    if (!isFromBoss) return allowedBy('your own command');
    // Below the tier `sandbox` a check runs unconfined, even by the host's sandbox. So a boss's check needs approval.
    if (tier === 'full' || (tier === 'sandbox' && !objection))
      return allowedBy(tier === 'full' ? 'tier full' : 'sandbox');
    return this.byAllowRules(action, { ...scope, access: 'write' }, objection, scope);
  }

  private async byTier(scope: Scope, ask: Ask): Promise<Verdict | undefined> {
    const inSandbox = await this.confinement.decide(scope, ask);
    return inSandbox ?? tierAnswer(ask, scope, scope.machine.homeBeside(this.home), scope.machine);
  }

  /** Returns the part of the command that a deny rule matches. Failing that, returns a part that might match. */
  private async objectionTo(action: Command, scope: Scope): Promise<Part | undefined> {
    // Include the seat's own folder, so that a command cannot escape its project's deny rules by starting elsewhere.
    const folders = new Set([scope.cwd, folderOf(action, scope)]);
    const projects = await Promise.all([...folders].map((folder) => this.projectsOf(folder, scope)));
    const rules = [...rulesFrom('rules.deny', this.settings.current().rules.deny), ...rulesOf(projects.flat(), 'deny')];
    if (rules.length === 0) return undefined;
    let doubt: Part | undefined;
    for (const { text, words } of (await readCommandLine(action.command)).launches()) {
      for (const rule of rules) {
        const match = words ? denies(rule, words) : 'maybe';
        if (match === 'yes') return { text, decision: 'deny', rule: rule.name };
        const why = words ? `it may turn out to match ${rule.name}` : 'the deny rules cannot tell what it runs';
        if (match === 'maybe') doubt ??= { text, decision: 'ask', why };
      }
    }
    return doubt;
  }

  /**
   * Applies the allow rules. Redirects are judged in the scope `editsAs`. With an `objection`, the command passes only
   * if the project's `allow` list has this exact command.
   */
  private async byAllowRules(action: Command, scope: Scope, objection?: Part, editsAs = scope): Promise<Verdict> {
    const command = action.command.trim();
    const folder = folderOf(action, scope);
    if (command === '') return {};
    const [line, projects] = await Promise.all([readCommandLine(action.command), this.projectsOf(folder, scope)]);
    const listing = projects.find(({ allow }) => allow.includes(command) || allow.includes(line.source));
    const list = listing && `projects.${listing.path}.allow`;
    if (list) return { ...allowedBy(list), reason: list };

    const parts = objection ? [objection] : await this.partsOf(line, action, scope, editsAs);
    if (parts.every(isAllowed)) return allowedByParts(parts);
    const wanted = parts.filter((part) => !isAllowed(part)).map(({ pattern }) => pattern);
    const patterns = wanted.every((pattern) => pattern !== undefined) ? [...new Set(wanted)] : undefined;
    const project = await this.projectFor(folder, scope);
    return { parts, offer: project && { project, always: { list: 'allow', entry: command }, patterns } };
  }

  private async partsOf(
    { script, source }: CommandLine,
    action: Command,
    scope: Scope,
    editsAs = scope,
  ): Promise<Part[]> {
    const { tier, access, machine, env, taskRules = [] } = scope;
    const surroundings = await Surroundings.of(scope, machine.homeBeside(this.home));
    return judgeParts(script, source, {
      folder: folderOf(action, scope),
      surroundings,
      passesReading: tier !== 'ask' || access === 'read',
      hasCdPath: Boolean(env.CDPATH),
      rulesIn: async (folder) => {
        if (access === 'read') return [];
        const general = [
          ...rulesFrom('rules.allow', this.settings.current().rules.allow),
          ...rulesFrom('this task', taskRules),
        ];
        return [
          ...rulesOf(await this.projectsOf(folder, scope), 'allow'),
          ...(surroundings.holds(folder) ? general : []),
        ];
      },
      ruleForEdit: async (path) => {
        const edit: Ask = {
          kind: 'permission',
          tool_name: 'redirect',
          input: {},
          action: { type: 'edit', paths: [path] },
        };
        const { answer, rule } = (await this.byTier(editsAs, edit)) ?? {};
        return answer?.decision === 'allow' ? rule : undefined;
      },
    });
  }

  /** A project's settings also apply in its worktrees. */
  private async projectsOf(folder: string, { machine, env }: Scope): Promise<Project[]> {
    const settings = this.settings.current();
    if (Object.keys(settings.projects).length === 0) return [];
    return projectsAround(await this.originOf(folder, machine), settings, env.HOME, machine);
  }

  /**
   * The project that an "always" answer adds to: the innermost in the settings, else the repository, else the folder.
   */
  private async projectFor(folder: string, scope: Scope): Promise<Offer['project'] | undefined> {
    const { machine, env } = scope;
    const [innermost] = await this.projectsOf(folder, scope);
    if (innermost) return innermost;
    const origin = await machine.realPath(await this.originOf(folder, machine));
    if (origin === undefined) return undefined;
    const found = await new Repository(machine, folder, env).top();
    const top = found && (await this.originOf(found, machine));
    const root = top && isWithin(top, origin) ? top : origin;
    return { path: root, root };
  }
}

/** The folder that a command starts in. `..` is not resolved here, because after a symlink only the machine can. */
function folderOf({ cwd }: Command, scope: Scope): string {
  if (cwd === undefined) return scope.cwd;
  return isAbsolute(cwd) ? cwd : `${scope.cwd}/${cwd}`;
}

function rulesOf(projects: Project[], list: 'allow' | 'deny'): Rule[] {
  return projects.flatMap(({ path, rules }) => rulesFrom(`projects.${path}.rules.${list}`, rules[list]));
}

const isAllowed = ({ decision }: Part): boolean => decision === 'allow';
const relayed = ({ text }: Part): Part => ({
  text,
  decision: 'ask',
  why: 'the tier "ask" asks even about read-only commands',
});

function allowedByParts(parts: Part[]): Verdict {
  return { ...allowedBy([...new Set(parts.map(({ rule }) => rule))].join('; ')), parts };
}
