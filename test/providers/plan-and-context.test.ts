// What each real CLI tells of its plan, its context and the kinds of its calls.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { kindOfCall } from '../../src/protocol/transcript.ts';
import { agent as claude } from './agents/claude.ts';
import { agent as codebuddy } from './agents/codebuddy.ts';
import { addSettings, agent as codex } from './agents/codex.ts';
import { agent as grok } from './agents/grok.ts';
import { agent as opencode } from './agents/opencode.ts';
import { agent as pi } from './agents/pi.ts';
import { agent as scripted } from './agents/scripted.ts';
import { allow, test, tool } from './seat.ts';

const plan = [
  { text: 'Read', state: 'done' },
  { text: 'Fix', state: 'current' },
  { text: 'Test', state: 'pending' },
];
const statuses = ['completed', 'in_progress', 'pending'];
const todos = plan.map(({ text }, index) => ({ id: `${index + 1}`, content: text, status: statuses[index] }));
const create = (subject) => tool('TaskCreate', { subject, description: subject });
const update = (taskId, status) => tool('TaskUpdate', { taskId, status });
const taskCalls = plan.map(({ text }) => create(text)).join('') + update('1', 'completed') + update('2', 'in_progress');
const claudeTodos = { CLAUDE_CODE_ENABLE_TODO_TOOLS: '1', ENABLE_TOOL_SEARCH: 'false' };

test.for([
  { name: 'Claude Code', agent: claude, script: taskCalls, env: claudeTodos },
  {
    name: "Claude Code's older tool",
    agent: claude,
    script: tool('TodoWrite', {
      todos: todos.map(({ content, status }) => ({ content, status, activeForm: content })),
    }),
    env: { ...claudeTodos, CLAUDE_CODE_ENABLE_TASKS: '0' },
  },
  {
    name: 'Codex',
    agent: codex,
    script: tool('update_plan', { plan: todos.map(({ content, status }) => ({ step: content, status })) }),
  },
  { name: 'Grok', agent: grok, script: tool('todo_write', { todos }) },
  {
    name: 'OpenCode',
    agent: opencode,
    script: tool('todowrite', { todos: todos.map((todo) => ({ ...todo, priority: 'high' })) }),
  },
  { name: 'CodeBuddy', agent: codebuddy, script: taskCalls },
  { name: 'a plain ACP agent', agent: scripted, script: '[[plan x Read | > Fix | Test]]' },
])('the plan of $name is told as the model left it', async ({ agent, script, env }, { box, open }) => {
  if (agent === codex) addSettings(box, '[tools.update_plan]\nenabled = true');
  const seat = await open(agent.provider, { env });
  expect(await seat.turn(`${script} [[say Done.]]`, allow)).toMatchObject({ text: 'Done.' });
  expect(seat.all('plan').at(-1)?.steps).toEqual(plan);
});

test("Claude Code's plan goes on in a follow-up, and a new process learns it from the model's own look", async ({
  open,
}) => {
  const seat = await open(claude.provider, { env: claudeTodos });
  await seat.turn(taskCalls);
  await seat.turn(update('3', 'deleted') + update('9', 'completed'));
  expect(seat.all('plan').map(({ steps }) => steps)).toEqual([plan.slice(0, 2)]);
  await seat.end();

  const resumed = await open(claude.provider, { env: claudeTodos, resume: seat.session().sessionId });
  await resumed.turn(tool('TaskList', {}) + update('2', 'completed') + create('Release'));
  expect(resumed.all('plan').map(({ steps }) => steps.map(({ text, state }) => `${text} ${state}`))).toEqual([
    ['Read done', 'Fix current'],
    ['Read done', 'Fix done'],
    ['Release pending'],
  ]);
});

test.for([
  { agent: claude, used: 110, size: 400_000 },
  { agent: codex, used: 110, size: 258_400 },
  { agent: grok, used: 110, size: 200_000 },
  { agent: pi, used: 110, size: 128_000 },
  { agent: opencode, used: 100, size: 200_000 },
  { agent: codebuddy, used: 100, size: 200_000 },
  { agent: scripted, used: 110, size: 200_000 },
])(
  '$agent.provider.id tells the kind of each call, and a context that is one model call and not their sum',
  async ({ agent, used, size }, { box, open }) => {
    const seat = await open(agent.provider);
    const path = join(box.project, 'old.txt');
    writeFileSync(path, 'old');
    await seat.turn(`[[run true]] [[write ${join(box.project, 'new.txt')} new]] ${agent.read?.(path) ?? ''}`, allow);
    expect(seat.all('tool_started').map(kindOfCall)).toEqual(['command', 'edit', ...(agent.read ? ['read'] : [])]);
    expect(seat.all('context').at(-1)).toEqual({ type: 'context', used, size });
    expect(box.model.requests.filter(({ path }) => path.includes('count_tokens'))).toEqual([]);
  },
);
