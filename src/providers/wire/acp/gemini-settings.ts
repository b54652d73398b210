// What a launch has to know of the person's Gemini CLI settings: their policies, and whether they chose a sign-in.
// Gemini CLI loads no policy from a project's `.gemini/policies`.
import { posix } from 'node:path';
import { parse, printParseErrorCode, type ParseError } from 'jsonc-parser';
import * as z from 'zod';
import { limits } from '../../../protocol/limits.ts';
import { messageOf } from '../../../protocol/refusal.ts';
import { parseToml } from '../../../settings/toml-syntax.ts';
import { shapeFault } from '../../../text/json-shape.ts';
import { unreadableSettings } from '../../launching.ts';
import type { OwnFile, OwnPlace } from '../../provider.ts';

const name = z.string().min(1);
const texts = z.array(z.string());

/** Must be as strict as Gemini CLI's own schema: one invalid rule makes Gemini CLI drop seatmux's whole policy. */
const ruleSchema = z.object({
  toolName: z.union([name.transform((only) => [only]), z.array(name)]),
  decision: z.enum(['allow', 'deny', 'ask_user']),
  priority: z.int().min(0).max(999),
  subagent: name.optional(),
  mcpName: name.optional(),
  argsPattern: z.string().optional(),
  commandPrefix: z.union([z.string(), texts]).optional(),
  commandRegex: z.string().optional(),
  modes: z.array(z.enum(['default', 'autoEdit', 'yolo', 'plan'])).optional(),
  interactive: z.boolean().optional(),
  toolAnnotations: z.record(z.string(), z.union([z.boolean(), z.string(), z.int()])).optional(),
  denyMessage: z.string().optional(),
  deny_message: z.string().optional(),
});
export type Rule = z.infer<typeof ruleSchema>;

/** Each path is read by a command of its own, and a project's settings could name millions. */
const pathList = texts.max(100).default([]);

const policySchema = z.object({ rule: z.array(ruleSchema).default([]) });
const settingsSchema = z.object({
  policyPaths: pathList,
  adminPolicyPaths: pathList,
  tools: z.object({ core: texts.optional() }).optional(),
  security: z
    .object({ disableAlwaysAllow: z.unknown(), auth: z.object({ selectedType: z.unknown() }).partial() })
    .partial()
    .optional(),
});
type Settings = z.infer<typeof settingsSchema>;

export interface GeminiSettings {
  /** Absolute, as are `adminPolicyPaths`. */
  policyPaths: string[];
  adminPolicyPaths: string[];
  /** The person's rules, in the order in which Gemini CLI would try them. */
  rules: Rule[];
  /** Only Gemini CLI knows whether the project is trusted, so only the project's deny rules are used. */
  projectDenials: Rule[];
  /** There is an API key, and neither a chosen sign-in nor a gateway. */
  hasOnlyKey: boolean;
}

/** "Always allow" saves its rules with this priority. */
const savedApproval = 950;

export async function readGeminiSettings(place: OwnPlace): Promise<GeminiSettings> {
  const { cwd, hasVariable, read } = place;
  const { home, defaultsPath, systemPath } = await locations(place);
  const [userPath, projectPath] = [`${home}/.gemini/settings.json`, `${cwd}/.gemini/settings.json`];
  const [defaults, user, system, project] = await Promise.all(
    [defaultsPath, userPath, systemPath, projectPath].map((path) => settingsAt(path, place, home)),
  );
  const own = [defaults, user, system].filter((settings) => settings !== undefined);
  const named = own.flatMap((settings) => settings.policyPaths);
  const policyPaths = named.length > 0 ? named : [posix.resolve(cwd, home, '.gemini/policies')];
  const adminPolicyPaths = own.flatMap((settings) => settings.adminPolicyPaths);
  // When `cwd` is the home folder, the project's settings are the person's own, so drop the repeated paths.
  const projectPaths = [...(project?.adminPolicyPaths ?? []), ...(project?.policyPaths ?? [])].filter(
    (path) => ![...policyPaths, ...adminPolicyPaths].includes(path),
  );

  const rulesAt = async (paths: string[]): Promise<Rule[]> => {
    const files = (await Promise.all(paths.map((path) => read(path, '.toml')))).flat();
    return files.flatMap((file) => parsed(file, parseToml, policySchema).rule);
  };
  const [adminRules, userRules, projectRules] = await Promise.all([
    rulesAt(adminPolicyPaths),
    rulesAt(policyPaths),
    rulesAt(projectPaths),
  ]);
  const core = own.findLast(({ tools }) => tools?.core)?.tools?.core;
  const ignoresSaved = [...own, project].some((settings) => settings?.security?.disableAlwaysAllow);
  return {
    policyPaths,
    adminPolicyPaths,
    rules: [adminRules, [...userRules, ...(core ? onlyTools(core) : [])]]
      .flatMap((rules) => rules.toSorted((one, other) => other.priority - one.priority))
      .filter(({ decision, priority }) => !(ignoresSaved && priority === savedApproval && decision !== 'deny')),
    projectDenials: projectRules.filter(({ decision }) => decision === 'deny'),
    hasOnlyKey:
      !own.some(({ security }) => security?.auth?.selectedType) &&
      (await hasVariable('GEMINI_API_KEY')) &&
      !(await hasVariable('GOOGLE_GEMINI_BASE_URL')),
  };
}

async function locations({ variable }: OwnPlace): Promise<{ home: string; defaultsPath: string; systemPath: string }> {
  const [home, movedHome, movedSystem, movedDefaults] = await Promise.all(
    ['HOME', 'GEMINI_CLI_HOME', 'GEMINI_CLI_SYSTEM_SETTINGS_PATH', 'GEMINI_CLI_SYSTEM_DEFAULTS_PATH'].map(variable),
  );
  // The seat may run on another machine, so macOS is detected from the path of the home folder.
  const folder = home?.startsWith('/Users/') ? '/Library/Application Support/GeminiCli' : '/etc/gemini-cli';
  const systemPath = movedSystem ?? `${folder}/settings.json`;
  const defaultsPath = movedDefaults ?? `${posix.dirname(systemPath)}/system-defaults.json`;
  return { home: movedHome ?? home ?? '/', defaultsPath, systemPath };
}

async function settingsAt(
  path: string,
  { cwd, variable, read }: OwnPlace,
  home: string,
): Promise<Settings | undefined> {
  const [file] = await read(posix.resolve(cwd, path));
  if (!file) return undefined;
  const absolute = async (written: string): Promise<string> => {
    let expanded = written;
    for (const [whole, bare, braced = '', fallback] of written.matchAll(/\$(\w+)|\$\{(\w+)(?::-([^}]*))?\}/g)) {
      const value = (await variable(bare ?? braced)) ?? fallback;
      // A `.env` file could still set the variable for Gemini CLI, so the real path is unknown.
      if (value === undefined) throw unreadableSettings(path, `${whole} is not set`);
      expanded = expanded.replace(whole, () => value);
    }
    return posix.resolve(
      cwd,
      expanded.replace(/^~(?=\/|$)/, () => home),
    );
  };
  const settings = parsed(file, parseCommentedJson, settingsSchema);
  return {
    ...settings,
    policyPaths: await Promise.all(settings.policyPaths.map(absolute)),
    adminPolicyPaths: await Promise.all(settings.adminPolicyPaths.map(absolute)),
  };
}

/**
 * The rules that Gemini CLI derives from `tools.core`, where `run_shell_command(git)` allows only that command prefix.
 */
function onlyTools(core: string[]): Rule[] {
  const allowed = core.filter(Boolean).map((entry): Rule => {
    const [, tool = entry, prefix] = /^([\w-]+)\((.*)\)$/.exec(entry) ?? [];
    const toolName = tool === 'ShellTool' ? 'run_shell_command' : tool;
    const commandPrefix = toolName === 'run_shell_command' ? prefix : undefined;
    return { toolName: [toolName], commandPrefix, decision: 'allow', priority: 250 };
  });
  return [...allowed, { toolName: ['*'], decision: 'deny', priority: 240 }];
}

function parseCommentedJson(text: string): unknown {
  const errors: ParseError[] = [];
  const fault = shapeFault(text, limits.lineValues);
  if (fault) throw new Error(`it ${fault}`);
  const value: unknown = parse(text, errors);
  if (errors[0]) throw new Error(printParseErrorCode(errors[0].error));
  return value;
}

function parsed<Value>({ path, text }: OwnFile, decode: (text: string) => unknown, schema: z.ZodType<Value>): Value {
  try {
    return schema.parse(decode(text));
  } catch (error) {
    const issue = error instanceof z.ZodError ? error.issues[0] : undefined;
    throw unreadableSettings(
      path,
      issue ? `${issue.path.join('.')}: ${issue.message}` : messageOf(error).replace(/\.$/, ''),
    );
  }
}
