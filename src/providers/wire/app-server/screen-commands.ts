/** Only Codex's own screen has slash commands, and no request lists them. This list is from the tested version. */
const names = new Set(
  `agent agents approvals approve apps archive btw cd clear compact config copy daemon debug-config
  delete diff exit experimental export fast feedback fork goal hooks ide import init keymap logout mcp
  memories mention model new permissions personality pets plan plugins presets ps pwd quit raw rc
  recap rename resume review rollout side skills status statusline stop subagents theme title tui
  usage vim voice warnings worktree`.split(/\s+/),
);

export function isScreenCommand(name: string): boolean {
  return names.has(name) || name.startsWith('prompts:');
}
