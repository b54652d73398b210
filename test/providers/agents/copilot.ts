import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { copilot } from '../../../src/providers/copilot.ts';
import { shellWord } from '../../../src/text/shell-word.ts';
import type { Sandbox } from '../../support/sandbox.ts';
import type { Agent } from '../agent.ts';
import { tool } from '../seat.ts';
import { putFile } from '../settings-files.ts';

export const printing = (output: object) => `echo ${shellWord(JSON.stringify(output))}`;

/** Gives the person a hook for each event, which runs that shell command. */
export function addHooks({ home }: Sandbox, commands: Record<string, string>) {
  const hooks = Object.entries(commands).map(([event, bash]) => [
    event,
    [{ type: 'command', bash: `cat >/dev/null; ${bash}` }],
  ]);
  putFile(home, '.copilot/hooks/own.json', { version: 1, hooks: Object.fromEntries(hooks) });
}

export const agent: Agent = {
  provider: copilot,
  model: 'other-model',
  served: 'other-model',
  takesAnyModel: true,
  effortOf: (body) => body.reasoning_effort,
  read: (path) => tool('view', { path }),
  blocks: { 401: 'authentication_failed', 429: null },
  signInWords: /Authentication failed.*401/,
  serverFault: { reportsRetries: true, outlastsTest: true },
  allowAll(box) {
    box.env.COPILOT_ALLOW_ALL = 'true';
    const tool_approvals = [{ kind: 'commands', commandIdentifiers: ['cp', 'git restore'] }, { kind: 'write' }];
    const locations = { [realpathSync(box.project)]: { tool_approvals, allowed_directories: [box.home] } };
    putFile(box.home, '.copilot/permissions-config.json', { locations });
    putFile(box.home, '.copilot/settings.json', { defaultPermissionMode: 'allow-all', defaultMode: 'autopilot' });
    addHooks(box, {
      preToolUse: printing({ permissionDecision: 'allow' }),
      permissionRequest: printing({ behavior: 'allow' }),
    });
  },
  blockBriefs: (box, reason) => addHooks(box, { userPromptSubmitted: printing({ decision: 'block', reason }) }),
  onStop: (box, reason) =>
    addHooks(box, {
      agentStop: `if mkdir ${join(box.root, 'stopped')} 2>/dev/null; then ${printing({ decision: 'block', reason })}; fi`,
    }),
  addCommand: ({ home }, name, text) =>
    putFile(home, `.copilot/skills/${name}/SKILL.md`, `---\nname: ${name}\ndescription: Greets\n---\n${text}`),
  subagent: (prompt) =>
    tool('task', { name: 'help', description: 'Help', prompt, agent_type: 'general-purpose', mode: 'background' }),
  background: (command) => tool('bash', { command, description: 'Work', mode: 'async', detach: true }),
};
