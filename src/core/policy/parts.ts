// Judges each simple command and each redirect of a script. The script passes only if all of them do.
import { isAbsolute } from 'node:path';
import { readsOf } from './read-only/programs.ts';
import type { Reads } from './read-only/reads.ts';
import { allows, type Rule } from './rules.ts';
import type { Part } from './scope.ts';
import { programOf } from './shell/launches.ts';
import { literal, type Redirect, type Route, type Script, type SimpleCommand } from './shell/script.ts';
import { suggestPattern } from './suggest.ts';
import type { Surroundings } from './surroundings.ts';

const readOnlyRule = 'read-only command';

export interface Grounds {
  /** The folder in which the script starts. */
  folder: string;
  surroundings: Surroundings;
  /** Whether commands that only read pass without a rule. */
  passesReading: boolean;
  /** With CDPATH set, `cd name` may lead anywhere. */
  hasCdPath: boolean;
  /** The allow rules that apply in a real folder. */
  rulesIn(folder: string): Promise<Rule[]>;
  /** The name of the rule that allows an edit of this path, if any. */
  ruleForEdit(path: string): Promise<string | undefined>;
}

/** Builtins that no rule can allow. They change how the shell parses or finds later commands, or run text as code. */
const unfollowable = ['eval', 'alias', 'pushd', 'popd', 'chdir', 'trap', 'hash', 'enable', 'let', 'read', 'builtin'];

export async function judgeParts(script: Script, source: string, grounds: Grounds): Promise<Part[]> {
  const { commands, redirects, doubt, unreadable } = script;
  if (unreadable) return [asked(source, `it cannot be read, because ${unreadable}`)];
  if (doubt) return [asked(source, `no rule can allow ${doubt}`)];
  if (commands.length === 0) return [asked(source, 'it has no command')];
  const writes = redirects.some(({ access }) => access === 'write');
  const parts: Part[] = [];
  // Judge one command at a time, because each check may spawn a process.
  for (const command of commands) {
    // A later `true` only ignores a failure, as in `grep a f || true`.
    const dropsFailure = grounds.passesReading && parts.length > 0 && command.text === 'true';
    const judge = (folder: string): Promise<Part> =>
      judgeCommand(command, readsOf(command.words, writes), folder, grounds);
    parts.push(dropsFailure ? allowed(command.text, readOnlyRule) : await inEveryFolder(command, grounds, judge));
  }
  for (const redirect of redirects)
    parts.push(await inEveryFolder(redirect, grounds, (folder) => judgeRedirect(redirect, folder, grounds)));
  return parts;
}

const asked = (text: string, why: string): Part => ({ text, decision: 'ask', why });
const allowed = (text: string, rule: string): Part => ({ text, decision: 'allow', rule });
const usesCdPath = (target: string): boolean => !/^\.?\/|^\.$/.test(target);

/** A part must pass in each folder that the shell may be in. */
async function inEveryFolder(
  { text, routes }: { text: string; routes: Route[] },
  { folder, surroundings, hasCdPath }: Grounds,
  judge: (folder: string) => Promise<Part>,
): Promise<Part> {
  let part = asked(text, 'its folder cannot be determined');
  for (const route of routes) {
    const isSearched = hasCdPath && route.some(usesCdPath);
    const real = isSearched ? undefined : await surroundings.follow(folder, route);
    part = real === undefined ? asked(text, 'its folder cannot be determined') : await judge(real);
    if (part.decision !== 'allow') break;
  }
  return part;
}

async function judgeCommand(
  { text, words }: SimpleCommand,
  reads: Reads | undefined,
  folder: string,
  grounds: Grounds,
): Promise<Part> {
  const { surroundings, passesReading } = grounds;
  const name = words[0]?.value;
  if (name === undefined) return asked(text, 'its name is only known at run time');
  if (unfollowable.includes(name)) return asked(text, `no rule can allow ${name}`);

  const onlyReads =
    name === 'cd'
      ? await mayEnter(words[1]?.value ?? '', folder, grounds)
      : reads !== undefined && (await surroundings.staysInside(reads, folder));
  if (onlyReads && passesReading) return allowed(text, readOnlyRule);

  if (programOf(name) === 'git' && (await surroundings.mayPassForRepository(folder)))
    return asked(text, 'git could mistake its folder for a bare repository');
  const rule = (await grounds.rulesIn(folder)).find((each) => allows(each, words));
  if (rule) return allowed(text, rule.name);
  const isElsewhere = !onlyReads && (reads !== undefined || name === 'cd');
  const why = isElsewhere ? "it may read outside the seat's folder" : 'no rule allows it';
  return { ...asked(text, why), pattern: surroundings.holds(folder) ? suggestPattern(words) : undefined };
}

async function mayEnter(target: string, folder: string, { surroundings, hasCdPath }: Grounds): Promise<boolean> {
  if (hasCdPath && usesCdPath(target)) return false;
  const real = await surroundings.follow(folder, [target]);
  // Some CLIs reuse their shell, so a later git command would start in this folder without the policy knowing.
  return real !== undefined && surroundings.holds(real) && !(await surroundings.mayPassForRepository(real));
}

async function judgeRedirect({ text, access, path }: Redirect, folder: string, grounds: Grounds): Promise<Part> {
  if (access === 'read') {
    const isInside = await grounds.surroundings.staysInside({ paths: [literal(path)] }, folder);
    return isInside ? allowed(text, readOnlyRule) : asked(text, "it may read outside the seat's folder");
  }
  const rule = await grounds.ruleForEdit(isAbsolute(path) ? path : `${folder}/${path}`);
  return rule ? allowed(text, rule) : asked(text, 'an edit of that file would need approval');
}
