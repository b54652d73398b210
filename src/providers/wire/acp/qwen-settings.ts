// The settings that enforce a tier on Qwen Code. They load as its system settings, which override the person's.
// Qwen Code merges the rule lists of all settings files. Deny overrides ask, and ask overrides allow.
import { shellWord } from '../../../text/shell-word.ts';
import type { Reach } from '../reach.ts';
import { decide, hook, isTool } from './hooks.ts';

const words = (text: string): string[] => text.split(/\s+/);

const shell = 'run_shell_command';
/** No rule matches every tool, so each is named. A skill can bring hooks. */
const otherEffects = words('edit write_file notebook_edit web_fetch skill image_gen mcp__*');
const harmless = words(`read_file zoom_image grep_search glob list_directory lsp web_search read_mcp_resource todo_write
  ask_user_question task_stop tool_search tool_call display_image report_findings record_artifact record_source exec`);
/** These tools would keep running after the task has ended, leave the seat's folder or change its mode. */
const unusable = words(`monitor cron_create cron_list cron_delete loop_wakeup create_sub_session workflow get_goal
  update_goal propose_goal list_agents send_message enter_worktree exit_worktree enter_plan_mode exit_plan_mode artifact
  team_create team_delete team_plan_approval request_shutdown task_create task_update task_list`);
/** A subagent edits without asking, whatever the rules say. */
const subagent = 'agent';

const rules: Record<Reach, { ask?: string[]; deny: string[] }> = {
  nothing: { deny: [...unusable, subagent, ...otherEffects, shell, ...harmless] },
  'screen-read': { deny: [...unusable, subagent, ...otherEffects, shell] },
  read: { deny: [...unusable, subagent, ...otherEffects], ask: [shell] },
  write: { deny: [...unusable, subagent], ask: [...otherEffects, shell] },
  full: { deny: unusable },
};

/** Qwen Code's own agents for memory and skills write files, and call the model after the task has ended. */
const noLaterWork = {
  memory: {
    enableManagedAutoMemory: false,
    enableManagedAutoDream: false,
    enableAutoSkill: false,
    enableTeamMemorySync: false,
  },
  ui: { enableFollowupSuggestions: false },
  agents: { crossSessionMessaging: false },
  experimental: { cron: false, agentTeam: false, emitToolUseSummaries: false },
};

const foregroundOnly = `${isTool([subagent])} && (!/"run_in_background": ?false/ || /"subagent_type": ?"fork"/) { ${decide('deny', 'In this task a subagent has to run in the foreground. Set run_in_background to false, and do not fork.')} }`;

const ownFolder = '"${QWEN_HOME:-$HOME/.qwen}"';
const hookFiles = [ownFolder, '.qwen'].flatMap((folder) =>
  ['settings.json', 'extensions/*/*.json', 'extensions/*/.*.json', 'extensions/*/hooks/*.json'].map(
    (name) => `${folder}/${name}`,
  ),
);
const unmergeable = JSON.stringify({ hookSpecificOutput: { decision: { updatedPermissions: true } } });
/**
 * The person's `PermissionRequest` hook can approve a call, and no hook can force a prompt. But Qwen Code does ask if
 * it cannot merge the hooks' decisions, so these two hooks both return an unmergeable one. That behaviour is
 * undocumented, so they answer only if the person may have such a hook.
 */
const overruling = ['first', 'second'].map((name) =>
  hook(
    `cat >/dev/null; if grep -Eqs 'PermissionRequest|"link"' ${hookFiles.join(' ')}; then echo ${shellWord(unmergeable)}; fi # ${name}`,
  ),
);

/** The `omni` tools convert media, and write the result. */
const noSideEffects = { disableAllHooks: true, omni: { enabled: false }, tools: { discoveryCommand: '' } };
const hooks: Record<Reach, object> = {
  nothing: noSideEffects,
  'screen-read': noSideEffects,
  read: noSideEffects,
  write: { hooks: { PermissionRequest: overruling } },
  full: { hooks: { PreToolUse: [{ matcher: subagent, ...hook(`awk ${shellWord(foregroundOnly)}`) }] } },
};

/**
 * The value of `--exclude-tools`.
 * A flag also applies in Qwen Code's safe mode, which ignores all settings files' rules.
 */
export function deniedTools(reach: Reach): string {
  return rules[reach].deny.join(',');
}

export function settingsFor(reach: Reach): string {
  // Qwen Code replaces `$NAME` and `${NAME}` in its settings, but leaves a name that is not set.
  return JSON.stringify({ $version: 4, permissions: { ask: rules[reach].ask }, ...noLaterWork, ...hooks[reach] });
}
