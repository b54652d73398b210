// What the tier `sandbox` means: the bounds that commands run in, and the answers that follow from them.
// A CLI's own file tools run outside the sandbox, so their requests are held to the same bounds here.
import { isAbsolute, join } from 'node:path';
import { commitPathsOf } from '../../git/commit-paths.ts';
import { Repository } from '../../git/repository.ts';
import type { Machine } from '../../process/machine.ts';
import { mayRead, mayWrite, type Bounds } from '../../process/sandbox/bounds.ts';
import type { Action, Ask } from '../../protocol/prompt.ts';
import { Refusal } from '../../protocol/refusal.ts';
import { roomsIn, worktreesIn } from '../../settings/home.ts';
import type { SandboxSettings } from '../../settings/sandbox-schema.ts';
import type { SettingsFile } from '../../settings/settings-file.ts';
import { isWithin, resolveFrom } from '../../text/paths.ts';
import { credentialPaths } from './credentials.ts';
import { guardedIn, guardedPlaces, hasGuardedName, reservedNames } from './guarded-paths.ts';
import { projectsAround } from './projects.ts';
import type { OriginOf, Scope, Verdict } from './scope.ts';

/** What the worktrees feature knows of a folder. */
export interface Origins {
  originOf: OriginOf;
  containing(realPath: string, machine: string | undefined): { path: string; base_branch?: string } | undefined;
}

const passes: Verdict = { answer: { decision: 'allow' }, rule: 'sandbox' };
const denies = (reason: string): Verdict => ({ answer: { decision: 'deny', reason }, rule: 'sandbox' });
const asks: Verdict = {};

export class Confinement {
  constructor(
    private readonly home: string,
    private readonly settings: SettingsFile,
    private readonly origins: Origins,
  ) {}

  /** Undefined where the sandbox has no say. */
  async decide(scope: Scope, ask: Ask): Promise<Verdict | undefined> {
    if (ask.kind === 'question') return undefined;
    const { action } = ask;
    const { tier, access } = scope;
    if (action.type === 'connect') return this.decideHost(scope, action);
    if (action.type === 'command' && action.isConfined && (tier === 'sandbox' || access === 'read')) return passes;
    if (tier !== 'sandbox' || action.type === 'other') return undefined;
    // No allow rule lets a command out: the seat may have changed what `npm test` runs.
    if (action.type === 'command')
      return access === 'read' ? denies('This task is read-only, so no command may leave the sandbox.') : asks;
    if (action.type === 'edit' && access === 'read') return undefined;

    const paths = await realPaths(action.paths, scope);
    if (!paths) return asks;
    if (action.type === 'edit') {
      const bounds = await this.boundsOf(scope).catch(() => undefined);
      const isOrdinary = bounds && paths.every((path) => mayWrite(bounds, path));
      return isOrdinary && ![...action.paths, ...paths].some(hasGuardedName) ? passes : asks;
    }
    const bounds = await this.plainBounds(scope);
    if (!paths.every((path) => mayRead(bounds, path)))
      return denies('The sandbox hides credentials and the seatmux home. Go on without that file.');
    const searchesHidden = bounds.hidden.some((place) => paths.some((path) => isWithin(path, place)));
    return searchesHidden ? asks : passes;
  }

  /** Refuses if it cannot tell what has to stay read-only. */
  async boundsOf(scope: Scope, providerId?: string): Promise<Bounds> {
    const { machine, env, access } = scope;
    const { folder, ...plain } = await this.plainBounds(scope);
    const checkout = new Repository(machine, folder, env);
    const [git, places, hooks] = await Promise.all([
      commitPathsOf(checkout, this.origins.containing(folder, machine.name)?.base_branch),
      access === 'write' ? guardedPlaces([join(folder, 'file')], machine, env) : [],
      checkout.hooksFolder(),
    ]);
    if (!places) {
      throw new Refusal('git_failed', `git cannot say where the hooks and settings of ${folder} are.`, {
        next: 'Run `git status` there, and fix what it reports.',
      });
    }
    const writable = [...plain.writable, ...(access === 'write' && git ? git.writable : [])];
    const guarded = [...places, ...[folder, env.HOME ?? '/'].flatMap(guardedIn)];
    const kept =
      access === 'read'
        ? [folder, git?.top, ...(git?.folders ?? [])]
        : [
            ...(await existing(guarded, machine)).filter((path) => !git?.folders.includes(path)),
            ...reservedNames(providerId).map((name) => join(folder, name)),
            ...(git?.kept ?? []),
            hooks,
          ];
    const readOnly = (await resolved(kept, machine)).filter((path) => writable.some((place) => isWithin(place, path)));
    const bounds = { ...plain, writable: await existing(writable, machine), readOnly };
    // The library reads these as wildcards, and would leave such a path out.
    const wild = [...bounds.writable, ...readOnly, ...bounds.hidden].find((path) => /[*?[\]]/.test(path));
    if (wild === undefined) return bounds;
    throw new Refusal('sandbox_unavailable', `The sandbox cannot guard ${wild}, as that has one of * ? [ ] in it.`, {
      next: 'Rename that folder, or use the tier `auto` there.',
    });
  }

  /** The bounds without what git adds, which is enough to decide about reading. */
  private async plainBounds(scope: Scope): Promise<Bounds & { folder: string }> {
    const { machine, env, access, cwd, tempFolders } = scope;
    const [own, [folder = cwd], [home = this.home]] = await Promise.all([
      this.settingsFor(scope),
      resolved([cwd], machine),
      resolved([this.home], machine),
    ]);
    const listed = (key: 'read' | 'write'): string[] =>
      own.flatMap(([, sandbox]) => sandbox[key]).map((path) => resolveFrom('/', `${path}/`, env.HOME));
    const hidden = await existing([home, ...credentialPaths(env)], machine);
    // In the seatmux home, only a worktree or a meeting's room is a seat's own. `sandbox.read` never opens the rest.
    const isOwn = [worktreesIn(home), roomsIn(home)].some((parent) => folder.startsWith(`${parent}/`));
    const outsideHome = async (paths: string[]): Promise<string[]> =>
      (await resolved(paths, machine)).filter((path) => !isWithin(home, path));
    const ownFolder = isOwn || !hidden.some((place) => isWithin(place, folder)) ? [folder] : [];
    const worktree = this.origins.containing(folder, machine.name)?.path ?? folder;
    return {
      folder,
      writable: [
        ...(access === 'write' ? ownFolder : []),
        ...(await outsideHome([...tempFolders, ...listed('write')])),
      ],
      readOnly: [],
      hidden,
      shown: [...(isOwn ? [worktree] : []), ...(await outsideHome(listed('read')))],
      unixSockets: own.some(([, sandbox]) => sandbox.unix_sockets),
    };
  }

  private async decideHost(
    scope: Scope,
    { host, port }: Extract<Action, { type: 'connect' }>,
  ): Promise<Verdict | undefined> {
    const name = (host.includes(':') && !host.startsWith('[') ? `[${host}]` : host).toLowerCase().replace(/\.$/, '');
    const covers = (entry: string): boolean => {
      const [, pattern = '', only] = /^(.*?)(?::(\d+))?$/.exec(entry) ?? [];
      const isHost = pattern.startsWith('*.') ? name.endsWith(pattern.slice(1)) : name === pattern;
      return isHost && (only === undefined || Number(only) === port);
    };
    const [key] = (await this.settingsFor(scope)).find(([, { hosts }]) => hosts.some(covers)) ?? [];
    return key === undefined ? undefined : { answer: { decision: 'allow' }, rule: `${key}.hosts` };
  }

  /** The general settings and those of each project around the folder, by their keys. */
  private async settingsFor({ cwd, machine, env }: Scope): Promise<[key: string, SandboxSettings][]> {
    const settings = this.settings.current();
    const projects = await projectsAround(await this.origins.originOf(cwd, machine), settings, env.HOME, machine);
    return [
      ['sandbox', settings.sandbox],
      ...projects.map(({ path, sandbox }): [string, SandboxSettings] => [`projects.${path}.sandbox`, sandbox]),
    ];
  }
}

/** Undefined where a path may lead the CLI somewhere else than it leads seatmux: `~`, `..` after a link, or /proc. */
async function realPaths(paths: string[], { cwd, machine }: Scope): Promise<string[] | undefined> {
  if (paths.length === 0 || paths.some((path) => /^~|(^|\/)\.\.(\/|$)/.test(path))) return undefined;
  const whole = paths.map((path) => (isAbsolute(path) ? join(path) : join(cwd, path)));
  const real = await Promise.all(whole.map((path) => machine.realPath(path)));
  const isPlain = (path: string | undefined): path is string => path !== undefined && !/^\/(proc|dev)(\/|$)/.test(path);
  return whole.every(isPlain) && real.every(isPlain) ? real : undefined;
}

async function resolved(paths: (string | undefined)[], machine: Machine): Promise<string[]> {
  const real = await Promise.all(paths.flatMap((path) => (path === undefined ? [] : machine.realPath(path))));
  return [...new Set(real)].filter((path) => path !== undefined).sort();
}

async function existing(paths: string[], machine: Machine): Promise<string[]> {
  const script = `for path; do if [ -e "$path" ]; then printf '%s\\0' "$path"; fi; done`;
  const { code, stdout, stderr } = await machine.run({
    argv: ['/bin/sh', '-c', script, 'sh', ...paths],
    cwd: '/',
    env: {},
  });
  if (code !== 0) throw new Error(`The paths of the sandbox could not be looked at: ${stderr}`);
  return resolved(stdout.split('\0').slice(0, -1), machine);
}
