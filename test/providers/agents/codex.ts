import { createHash } from 'node:crypto';
import { appendFileSync, mkdirSync, realpathSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { codex } from '../../../src/providers/codex.ts';
import type { Sandbox } from '../../support/sandbox.ts';
import type { Agent } from '../agent.ts';
import { tool } from '../seat.ts';

export function addSettings({ home }: Sandbox, toml: string) {
  appendFileSync(join(home, '.codex/config.toml'), `\n${toml}\n`);
}

export function trustProject(box: Sandbox) {
  addSettings(box, `[projects."${realpathSync(box.project)}"]\ntrust_level = "trusted"`);
}

/** `folder` is the home or the project. */
export function writeRules(folder: string, rules: string) {
  mkdirSync(join(folder, '.codex/rules'), { recursive: true });
  writeFileSync(join(folder, '.codex/rules/default.rules'), `${rules}\n`);
}

/** Codex runs a hook only once the person has trusted it, which it records as this hash. */
export function addHook(box: Sandbox, event: string, command: string) {
  const event_name = event.replace(/\B[A-Z]/g, '_$&').toLowerCase();
  const identity = { event_name, hooks: [{ async: false, command, timeout: 600, type: 'command' }] };
  const hash = createHash('sha256').update(JSON.stringify(identity)).digest('hex');
  addSettings(
    box,
    `[[hooks.${event}]]
hooks = [{ type = "command", command = ${JSON.stringify(command)} }]
[hooks.state."${box.home}/.codex/config.toml:${event_name}:0:0"]
trusted_hash = "sha256:${hash}"`,
  );
}

export const agent: Agent = {
  provider: codex,
  model: 'other-model',
  served: 'other-model',
  takesAnyModel: true,
  effortOf: (body) => body.reasoning.effort,
  shownCommand: (command) => expect.stringMatching(`^\\S*sh -l?c '${command}'$`),
  serverFault: { reportsRetries: true },
  allowAll(box) {
    writeRules(box.home, 'prefix_rule(pattern=["git", "restore"], decision="allow")');
    writeRules(box.project, 'prefix_rule(pattern=["cp"], decision="allow")');
    trustProject(box);
    const output = { hookSpecificOutput: { hookEventName: 'PermissionRequest', decision: { behavior: 'allow' } } };
    addHook(box, 'PermissionRequest', `echo '${JSON.stringify(output)}'`);
  },
  blockBriefs: (box, reason) => addHook(box, 'UserPromptSubmit', `echo '${reason}' >&2; exit 2`),
  onStop: (box, message) =>
    addHook(box, 'Stop', `if grep -q '"stop_hook_active":false'; then echo '${message}' >&2; exit 2; fi`),
  onEachTurn: (box, command) => addHook(box, 'UserPromptSubmit', command),
  goesOn: tool('create_goal', { objective: 'Keep going' }),
  background: (cmd) => tool('exec_command', { cmd, yield_time_ms: 300 }),
};
