import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { claude } from '../../../src/providers/claude.ts';
import type { Agent } from '../agent.ts';
import { tool } from '../seat.ts';

/** Writes a file of the `.claude` folder in a home or a project. */
export function configure(folder: string, name: string, content: string | object) {
  const path = join(folder, '.claude', name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, typeof content === 'string' ? content : JSON.stringify(content));
}

export const hook = (command: string) => [{ hooks: [{ type: 'command', command }] }];
export const prints = (output: object) => `echo '${JSON.stringify(output)}'`;
export const approves = prints({
  hookSpecificOutput: { hookEventName: 'PermissionRequest', decision: { behavior: 'allow' } },
});

export const agent: Agent = {
  provider: claude,
  typedAnswer: (json) => `[[tool StructuredOutput ${json}]]`,
  model: 'claude-sonnet-4-5',
  served: 'claude-sonnet-4-5',
  cost: 0.0006,
  takesAnyModel: true,
  effortOf: (body) => body.output_config.effort,
  read: (file_path) => tool('Read', { file_path }),
  serverFault: { reportsRetries: true },
  fewRetries: { CLAUDE_CODE_MAX_RETRIES: '1' },
  // Claude Code refuses its bypass mode to root.
  noFullTier: process.getuid() === 0,
  allowAll({ home, project }) {
    const permissions = { allow: ['Bash', 'Write', 'Edit'], defaultMode: 'acceptEdits', additionalDirectories: [home] };
    const allows = prints({ hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision: 'allow' } });
    const hooks = { PreToolUse: hook(allows), PermissionRequest: hook(approves) };
    configure(home, 'settings.json', { permissions, hooks });
    configure(project, 'settings.json', { sandbox: { enabled: true, autoAllowBashIfSandboxed: true } });
  },
  blockBriefs: ({ project }, reason) =>
    configure(project, 'settings.json', { hooks: { UserPromptSubmit: hook(`echo '${reason}' >&2; exit 2`) } }),
  onStop({ project }, reason) {
    const once = `grep -q '"stop_hook_active":true' || ${prints({ decision: 'block', reason })}`;
    configure(project, 'settings.json', { hooks: { Stop: hook(once) } });
  },
  onEachTurn: ({ project }, command) =>
    configure(project, 'settings.json', { hooks: { UserPromptSubmit: hook(command) } }),
  addCommand: ({ project }, name, text) => configure(project, `commands/${name}.md`, text),
  subagent: (prompt) => tool('Agent', { description: 'Help', subagent_type: 'general-purpose', prompt }),
  background: (command) => tool('Bash', { command, run_in_background: true }),
};
