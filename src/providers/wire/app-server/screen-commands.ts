/** Only Codex's own screen has slash commands, and no request lists them. These are the ones of the version tried. */
const names = new Set(
  `agent agents approvals approve apps archive btw cd clear compact copy debug-config delete diff exit experimental export
  fast feedback fork goal hooks ide import init keymap logout mcp memories mention model new permissions personality pets
  plan plugins ps pwd quit raw rename resume review rollout side skills status statusline stop subagents theme title
  usage vim`.split(/\s+/),
);

export function isScreenCommand(name: string): boolean {
  return names.has(name) || name.startsWith('prompts:');
}
