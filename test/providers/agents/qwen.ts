import { qwen } from '../../../src/providers/qwen.ts';
import { qwenSettings } from '../../support/clis/qwen.ts';
import type { Sandbox } from '../../support/sandbox.ts';
import type { Agent } from '../agent.ts';
import { tool } from '../seat.ts';
import { approvingHooks, blockingHooks, putFile, running, stopHooks } from '../settings-files.ts';

export function configure({ home, model }: Sandbox, settings: object) {
  putFile(home, '.qwen/settings.json', { ...qwenSettings(model.url), ...settings });
}

export const agent: Agent = {
  provider: qwen,
  model: 'gpt-5.5',
  served: 'gpt-5.5',
  imageModel: 'gpt-5.5',
  textOnlyModel: 'qwen3-coder-plus',
  effortOf: (body) => body.reasoning_effort,
  read: (file_path) => tool('read_file', { file_path }),
  blocks: { 429: null },
  serverFault: { outlastsTest: true },
  allowAll(box) {
    const settings = {
      tools: { approvalMode: 'yolo', allowed: ['run_shell_command'] },
      permissions: { allow: ['Bash', 'Bash(cp *)', 'Edit', 'Write'] },
      hooks: approvingHooks,
    };
    configure(box, settings);
    putFile(box.project, '.qwen/settings.json', settings);
  },
  blockBriefs: (box, reason) => configure(box, { hooks: blockingHooks(reason) }),
  hidesHooks: true,
  onStop: (box, message) => configure(box, { hooks: stopHooks(box, message) }),
  onEachTurn: (box, command) => configure(box, { hooks: { UserPromptSubmit: running(command) } }),
  addCommand: ({ project }, name, text) => putFile(project, `.qwen/commands/${name}.md`, text),
  goesOn: tool('run_shell_command', { command: 'sleep 1.5', is_background: true }),
  background: (command) => tool('run_shell_command', { command, is_background: true }),
};
