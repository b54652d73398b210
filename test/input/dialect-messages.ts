// For each dialect of ACP, samples of what only that CLI sends. The protocol's own schemas do not describe these.
const options = [
  { optionId: 'always', name: 'Always', kind: 'allow_always' },
  { optionId: 'yes', name: 'Yes', kind: 'allow_once' },
  { optionId: 'no', name: 'No', kind: 'reject_once' },
];
const command = { command: 'rm -r build' };
const todos = [{ content: 'Test', status: 'in_progress' }];
const questions = [{ question: 'Which?', options: [{ label: 'A' }] }];

const notice = (method: string, params: object) => ({ method, params: { sessionId: 's', ...params } });
const request = (method: string, params: object) => ({ id: 'asked', ...notice(method, params) });
const update = (sessionUpdate: string, fields: object) =>
  notice('session/update', { update: { sessionUpdate, ...fields } });
const ended = (fields: object) => update('tool_call_update', { toolCallId: 'a', status: 'completed', ...fields });
const asking = (fields: object) =>
  request('session/request_permission', {
    toolCall: { toolCallId: 'a', kind: 'execute', rawInput: command, ...fields },
    options,
  });
const copilotEvent = (type: string, data: object) => notice('github.com/copilot/sessionEvent', { type, data });
const tokens = { input: 1, output: 1, reasoning: 0, cache: { read: 0, write: 0 } };

export const dialectMessages = {
  grok: [
    asking({ _meta: { 'x.ai/tool': { name: 'run_terminal_command' } } }),
    request('_x.ai/hooks/run', {
      cwd: '/project',
      toolName: 'run_terminal_command',
      toolUseId: 'a',
      toolInput: command,
    }),
    request('_x.ai/exit_plan_mode', { planContent: 'Plan' }),
    request('_x.ai/ask_user_question', { questions }),
    notice('_x.ai/session_notification', {
      update: { sessionUpdate: 'response_completed', usage: { input_tokens: 1, output_tokens: 1 } },
    }),
    ended({ rawOutput: { TodosUpdated: { todos } } }),
  ],
  codebuddy: [
    asking({ _meta: { 'codebuddy.ai/toolName': 'Bash' } }),
    asking({ rawInput: { questions }, _meta: { 'codebuddy.ai/toolName': 'AskUserQuestion' } }),
    ended({
      rawOutput: { text: 'Exit Code: 1' },
      _meta: { 'codebuddy.ai/toolName': 'Bash', 'codebuddy.ai/rawResponse': { todos } },
    }),
  ],
  opencode: [
    asking({ title: 'bash' }),
    notice('_seatmux/starting', { key: 1, callID: 'a', tool: 'bash', args: command }),
    notice('_seatmux/step', { cost: 0.1, tokens }),
    notice('_seatmux/retry', { message: 'Rate limit' }),
    ended({ rawOutput: { output: 'Done', metadata: { exit: 1, todos } } }),
  ],
  gemini: [
    asking({
      title: 'rm -r build',
      content: [{ type: 'content', content: { type: 'text', text: '[in src] (Clean)' } }],
    }),
    update('agent_thought_chunk', { content: { type: 'text', text: '[Retry 1/3] HTTP_429. Retrying in 1s...' } }),
    update('usage_update', { used: 10, size: 100 }),
  ],
  qwen: [
    asking({ rawInput: { ...command, directory: 'src' }, _meta: { toolName: 'run_shell_command' } }),
    asking({ rawInput: { questions }, _meta: { toolName: 'ask_user_question' } }),
    update('agent_message_chunk', {
      content: { type: 'text', text: '' },
      _meta: { usage: { inputTokens: 1, totalTokens: 2 } },
    }),
    ended({ rawOutput: { type: 'shell_result', error: null } }),
  ],
  copilot: [
    asking({}),
    copilotEvent('session.error', { message: 'Quota', statusCode: 402 }),
    copilotEvent('assistant.usage', { inputTokens: 1, outputTokens: 1 }),
    copilotEvent('hook.start', { hookType: 'agentStop' }),
    ended({ rawOutput: { content: 'Done', contents: [{ exitCode: 1 }] } }),
  ],
  cline: [
    asking({ title: 'run_commands: rm', rawInput: { commands: ['ls', 'rm -r build'] } }),
    asking({ title: 'apply_patch', kind: 'edit', rawInput: { input: '*** Delete File: a' } }),
    ended({ rawOutput: [{ result: '', error: 'Command exited with code 1', success: false }] }),
  ],
};
