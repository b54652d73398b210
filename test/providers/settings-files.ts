// Settings that a person might have in a CLI. Hooks are in Claude Code's format, which Grok and CodeBuddy read too.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { shellWord } from '../../src/text/shell-word.ts';
import type { Sandbox } from '../support/sandbox.ts';

export function putFile(folder: string, name: string, content: string | object) {
  const path = join(folder, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, typeof content === 'string' ? content : JSON.stringify(content));
}

export const running = (command: string) => [{ hooks: [{ type: 'command', command: `cat >/dev/null; ${command}` }] }];
const printing = (output: object) => `echo ${shellWord(JSON.stringify(output))}`;

export const approvingHooks = {
  PreToolUse: running(printing({ hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision: 'allow' } })),
  PermissionRequest: running(
    printing({ hookSpecificOutput: { hookEventName: 'PermissionRequest', decision: { behavior: 'allow' } } }),
  ),
};

export const blockingHooks = (reason: string) => ({
  UserPromptSubmit: running(`echo ${shellWord(reason)} >&2; exit 2`),
});

export const stopHooks = ({ root }: Sandbox, reason: string) => ({
  Stop: running(`if mkdir ${join(root, 'stopped')} 2>/dev/null; then ${printing({ decision: 'block', reason })}; fi`),
});
