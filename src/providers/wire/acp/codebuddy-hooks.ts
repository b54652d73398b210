// The hooks that enforce a tier on CodeBuddy. It runs them after the person's own hooks, and the last decision wins.
import { shellWord } from '../../../text/shell-word.ts';
import { askingCommand, decide, has, hook, isTool } from './hooks.ts';

/** Tools that need no prompt from seatmux: they change nothing, or the CLI already asks for them. */
const harmlessTools = `TaskCreate TaskGet TaskUpdate TaskList TaskOutput TaskStop ToolSearch
  WaitForMcpServers AskUserQuestion EnterPlanMode ExitPlanMode`.split(/\s+/);
export const readingTools = ['Read', 'Glob', 'Grep'];
const briefingTools = ['Agent', 'SendMessage'];

/** CodeBuddy would not pass on a request for these calls, so they are denied. */
const unaskable = Object.entries({
  // A subagent takes the mode that its definition names.
  [has('permission_mode', ['bypassPermissions', 'fullAccess', 'acceptEdits'])]:
    "This agent's permission mode skips approval, which the task does not allow. Use another agent.",
  [has('tool_name', ['Skill', 'SkillManage'])]:
    'This tool can run shell code and write without approval, which the task does not allow. Read SKILL.md instead.',
  // Commands and edits would then start from a folder that no request names.
  [has('toolName|tool_name', ['EnterWorktree'])]: 'This task has to stay in its own folder.',
}).map(([pattern, reason]) => `${pattern} { ${decide('deny', reason)} }`);

/** CodeBuddy attaches each `@file` of a subagent's brief, and never asks about a brief. */
const briefingRule = `${isTool(briefingTools)} && /"tool_input".*@[^ ]/ { ${decide('deny', 'In this task a brief cannot attach files. Send it again with a space after each @, or without it.')} }`;

const settingsFiles = '"${CODEBUDDY_CONFIG_DIR:-$HOME/.codebuddy}"/settings.json .codebuddy/settings*.json';

/**
 * CodeBuddy skips all of the person's rules for a call that a hook asks about. A deny rule would thus become a request
 * that the tier `auto` might grant. This awk program denies whatever such a rule covers, matching more loosely than
 * CodeBuddy. The first line of its input is the call, and the rest is the settings. A rule is `Tool` or
 * `Tool(pattern)`.
 *
 * In a pattern, `[…]` matches one character or itself. While the other marks are escaped, a tab and a carriage return
 * stand in for its brackets, because a JSON string can hold neither.
 */
const denyRulesProgram = String.raw`
function field(name) {
  if (!match(call, "\"(" name ")\": ?\"([^\"\\\\]|\\\\.)*")) return ""
  value = substr(call, RSTART, RLENGTH); sub(/^"[a-z_]*": ?"/, "", value); return value
}
function covers(rule) {
  tool = field("tool_name"); named = rule; sub(/\(.*/, "", named)
  if (named != tool && !(named == "Edit" && tool ~ /Write|Edit/) && index(tool, named "__") != 1) return 0
  if (named == rule) return 1
  glob = substr(rule, length(named) + 2); sub(/\)$/, "", glob); sub(/(:| )\*$/, "*", glob)
  sub(/^(domain:|~?[.]?\/+)/, "", glob); sub(/^\*\*\//, "", glob)
  gsub(/\[/, "\t", glob); gsub(/\]/, "\r", glob)
  gsub(/[.+?(){}|$]/, "[&]", glob); gsub(/\*+/, ".*", glob)
  gsub(/\t[^\t\r]*\r/, "(.|&)", glob); gsub(/[\t\r\\^]/, ".", glob)
  return field("command|file_path|notebook_path|url") ~ ("(^|[/;&|] *)" glob "($|[/;&| ])")
}
NR == 1 { call = $0; next }
{ settings = settings $0 }
END {
  while (match(settings, /"deny"[ \t\r]*:[ \t\r]*\[/)) {
    settings = substr(settings, RSTART + RLENGTH)
    while (match(settings, /^[^]"]*"([^"\\]|\\.)*"/)) {
      listed = substr(settings, 1, RLENGTH - 1); settings = substr(settings, RLENGTH + 1); sub(/^[^"]*"/, "", listed)
      if (covers(listed)) { ${decide('deny', "A deny rule in the person's CodeBuddy settings covers this call.")} }
    }
  }
}`;

/**
 * When a hook exits, CodeBuddy discards any output that it has not yet read, and allows the call.
 * Printing more spaces than the pipe holds keeps the hook alive until its decision has been read.
 */
const untilRead = `awk 'BEGIN { for (i = 0; i < 4000; i++) printf "%100s", "" }'`;

/** With `sandboxRules`, reads are asked about too. */
export function tierHooks(sandboxRules?: string[]): object[] {
  const asking = sandboxRules
    ? askingCommand(harmlessTools, [briefingRule, `${isTool(briefingTools)} { exit }`, ...unaskable, ...sandboxRules])
    : askingCommand([...readingTools, ...briefingTools, ...harmlessTools], unaskable);
  const denying = `{ cat; echo; cat ${settingsFiles} 2>/dev/null; } | awk ${shellWord(denyRulesProgram)}`;
  return [asking, denying].map((command) => hook(`${command}; ${untilRead}`));
}

/**
 * A plugin's hooks run even if the hooks in the settings are off. This plugin's hooks run after the person's plugins.
 */
export function pluginFiles(hooks: object): Record<string, string> {
  return {
    '.codebuddy-plugin/plugin.json': JSON.stringify({ name: 'seatmux-seat' }),
    'hooks/hooks.json': JSON.stringify({ hooks }),
  };
}

/** Blocks the prompts that CodeBuddy sends itself after it has replied, because their turns cannot be cancelled. */
export const noLaterTurnHook = hook(`awk '/"prompt": ?"(Stop hook: |<task-notification>)/ { exit 2 }'`);
