// Decides prompts under the tier `sandbox`. A CLI's own file tools run outside the sandbox, so their requests are
// checked against the sandbox's bounds here.
import { mayRead, mayWrite, type Bounds } from '../../process/sandbox/bounds.ts';
import type { Ask } from '../../protocol/prompt.ts';
import type { SandboxSettings } from '../../settings/sandbox-schema.ts';
import type { SettingsFile } from '../../settings/settings-file.ts';
import { isWithin } from '../../text/paths.ts';
import { hasGuardedName } from './guarded-paths.ts';
import { coversHost } from './hosts.ts';
import { projectsAround } from './projects.ts';
import { realPathsOf } from './real-paths.ts';
import { readingBounds, wholeBounds, type Site } from './sandbox-bounds.ts';
import type { OriginOf, Scope, Verdict } from './scope.ts';
import { allowedBy } from './verdicts.ts';

/** What the worktrees feature knows of a folder. */
export interface Origins {
  originOf: OriginOf;
  containing(realPath: string, machine: string | undefined): Site['worktree'];
}

const passes = allowedBy('sandbox');
const denies = (reason: string): Verdict => ({ answer: { decision: 'deny', reason }, rule: 'sandbox' });
const asks: Verdict = {};

export class Confinement {
  constructor(
    private readonly home: string,
    private readonly settings: SettingsFile,
    private readonly origins: Origins,
  ) {}

  /** Returns undefined if the sandbox does not apply to this prompt. */
  async decide(scope: Scope, ask: Ask): Promise<Verdict | undefined> {
    if (ask.kind === 'question') return undefined;
    const { action } = ask;
    const { tier, access } = scope;
    if (action.type === 'connect') return this.decideHost(scope, action.host, action.port);
    if (action.type === 'command' && action.isConfined && (tier === 'sandbox' || access === 'read')) return passes;
    if (tier !== 'sandbox' || action.type === 'other') return undefined;
    if (action.type === 'read') return this.decideRead(scope, action.paths);
    if (action.type === 'edit') return access === 'read' ? undefined : this.decideEdit(scope, action.paths);
    // Allow rules never let a command leave the sandbox: the seat may have changed what `npm test` runs.
    return access === 'read' ? denies('This task is read-only, so no command may leave the sandbox.') : asks;
  }

  async boundsOf(scope: Scope, providerId?: string): Promise<Bounds> {
    return wholeBounds(await this.siteOf(scope), providerId);
  }

  private async decideRead(scope: Scope, paths: string[]): Promise<Verdict> {
    const [real, bounds] = await Promise.all([
      realPathsOf(paths, scope.cwd, scope.machine),
      this.siteOf(scope)
        .then(readingBounds)
        .catch(() => undefined),
    ]);
    if (!real || !bounds) return asks;
    if (!real.every((path) => mayRead(bounds, path)))
      return denies('The sandbox hides credentials and the seatmux home. Go on without that file.');
    const searchesHidden = bounds.hidden.some((place) => real.some((path) => isWithin(path, place)));
    return searchesHidden ? asks : passes;
  }

  private async decideEdit(scope: Scope, paths: string[]): Promise<Verdict> {
    const [real, bounds] = await Promise.all([
      realPathsOf(paths, scope.cwd, scope.machine),
      this.boundsOf(scope).catch(() => undefined),
    ]);
    if (!real || !bounds || [...paths, ...real].some(hasGuardedName)) return asks;
    return real.every((path) => mayWrite(bounds, path)) ? passes : asks;
  }

  private async decideHost(scope: Scope, host: string, port: number | undefined): Promise<Verdict | undefined> {
    for (const [key, { hosts }] of await this.settingsFor(scope))
      if (hosts.some((entry) => coversHost(entry, host, port))) return allowedBy(`${key}.hosts`);
    return undefined;
  }

  private async siteOf(scope: Scope): Promise<Site> {
    const { cwd, machine } = scope;
    const [settings, folder = cwd, home = this.home] = await Promise.all([
      this.settingsFor(scope),
      machine.realPath(cwd),
      machine.realPath(this.home),
    ]);
    const worktree = this.origins.containing(folder, machine.name);
    return { ...scope, folder, home, worktree, settings: [...settings.values()] };
  }

  /** The global sandbox settings and those of each project that contains the folder, keyed by their settings path. */
  private async settingsFor({ cwd, machine, env }: Scope): Promise<Map<string, SandboxSettings>> {
    const settings = this.settings.current();
    const projects = await projectsAround(await this.origins.originOf(cwd, machine), settings, env.HOME, machine);
    const own = projects.map(({ path, sandbox }) => [`projects.${path}.sandbox`, sandbox] as const);
    return new Map([['sandbox', settings.sandbox], ...own]);
  }
}
