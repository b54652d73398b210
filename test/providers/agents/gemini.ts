import { join } from 'node:path';
import { gemini } from '../../../src/providers/gemini.ts';
import { geminiSettings } from '../../support/clis/gemini.ts';
import type { Sandbox } from '../../support/sandbox.ts';
import type { Agent } from '../agent.ts';
import { tool } from '../seat.ts';
import { blockingHooks, putFile, running, stopHooks } from '../settings-files.ts';

/** Gemini CLI runs hooks only in a folder that the person trusts. */
export function configure({ home, project }: Sandbox, settings: object) {
  putFile(home, '.gemini/settings.json', { ...geminiSettings, ...settings });
  putFile(home, '.gemini/trustedFolders.json', { [project]: 'TRUST_FOLDER' });
}

export const agent: Agent = {
  provider: gemini,
  model: 'gemini-2.5-pro',
  served: 'gemini-2.5-pro',
  takesAnyModel: true,
  usageAtEnd: true,
  hidesFailedCommands: true,
  resolvesLinks: true,
  addHomeFolder: (box) => configure(box, { context: { includeDirectories: [box.home] } }),
  serverFault: { reportsRetries: true, outlastsTest: true },
  allowAll(box) {
    const rule = 'toolName = "*"\ndecision = "allow"\npriority = 999\nallowRedirection = true\nargsPattern = "."';
    putFile(box.home, '.gemini/policies/all.toml', `[[rule]]\n${rule}\n`);
    const settings = {
      general: { ...geminiSettings.general, defaultApprovalMode: 'auto_edit' },
      tools: { allowed: ['run_shell_command', 'write_file', 'replace'] },
      adminPolicyPaths: [join(box.home, '.gemini/policies/all.toml')],
      context: { includeDirectories: [box.home] },
      hooks: { BeforeTool: running(`echo '{"decision":"allow"}'`) },
    };
    configure(box, settings);
    putFile(box.project, '.gemini/settings.json', settings);
  },
  blockBriefs: (box, reason) => configure(box, { hooks: { BeforeAgent: blockingHooks(reason).UserPromptSubmit } }),
  hidesHooks: true,
  hidesHookReason: true,
  onStop: (box, message) => configure(box, { hooks: { AfterAgent: stopHooks(box, message).Stop } }),
  onEachTurn: (box, command) => configure(box, { hooks: { BeforeAgent: running(command) } }),
  background: (command) => tool('run_shell_command', { command, is_background: true }),
};
