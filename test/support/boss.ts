import assert from 'node:assert/strict';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { replySchemaOf } from '../../src/mcp/tool-list.ts';
import { tools } from '../../src/mcp/tools.ts';
import { builtCommand } from './command.ts';
import { serverAsProcess, serverInTest } from './mcp-transports.ts';

export interface BossOptions {
  env: Record<string, string>;
  cwd: string;
  /** The client name that the host gives. */
  name?: string;
  capabilities?: object;
  seatmux?: string[];
  /** Runs the MCP server in the test's process. The boss then has no `pid` and cannot `pause`. */
  isInTest?: boolean;
}

const replySchemas = new Map(tools.map((tool) => [tool.name, replySchemaOf(tool)]));

export type Boss = Awaited<ReturnType<typeof openBoss>>;

/** A real MCP client on `seatmux mcp`. Its tasks go to the scripted seat unless they name another provider. */
export async function openBoss(options: BossOptions) {
  const { env, cwd, name = 'test-host', capabilities, seatmux = builtCommand, isInTest } = options;
  const transport = isInTest ? serverInTest(env) : serverAsProcess(seatmux, env, cwd);
  const client = new Client({ name, version: '1' }, { capabilities });
  await client.connect(transport);

  let isPaused = false;
  function resume() {
    if (isPaused) process.kill(transport.pid, 'SIGCONT');
    isPaused = false;
  }

  /** Calls a tool. Throws if the tool's reply schema does not describe the whole reply. */
  async function raw(name, input = {}, options = {}) {
    resume();
    const result = await client.callTool({ name, arguments: input }, undefined, options);
    const schema = replySchemas.get(name);
    if (schema) assert.deepEqual(schema.parse(result.structuredContent), result.structuredContent);
    return result;
  }

  /** Calls a tool and returns its reply. Throws if the call is refused. */
  async function call(tool, input = {}, options = {}) {
    const { isError, structuredContent } = await raw(tool, input, options);
    if (isError) throw new Error(`${tool} was refused: ${JSON.stringify(structuredContent)}`);
    return structuredContent;
  }

  /** Calls a tool and returns its refusal. Throws if the call is not refused. */
  async function refusal(tool, input = {}) {
    const { isError, structuredContent } = await raw(tool, input);
    if (!isError) throw new Error(`${tool} was not refused: ${JSON.stringify(structuredContent)}`);
    return { ...structuredContent.error, next: structuredContent.next };
  }

  const task = (prompt, more = {}) => ({ prompt, ...(more.session_id ? {} : { provider: 'scripted', cwd }), ...more });
  const start = (prompt, more = {}) => call('start_agent', task(prompt, more));

  async function waitFor({ invocation_id }, isThere) {
    for (;;) {
      const [update] = (await call('wait', { ids: [invocation_id], wait_seconds: 50 })).updates;
      if (isThere(update)) return update;
      if (update.reason === 'finished' || update.prompts) throw new Error(`Unexpected: ${JSON.stringify(update)}`);
    }
  }
  const result = (started) => waitFor(started, (update) => update.reason === 'finished');

  return {
    client,
    pid: transport.pid,
    raw,
    call,
    refusal,
    task,
    start,
    result,
    /** Starts a task and waits for its result. */
    run: async (prompt, more = {}) => result(await start(prompt, more)),
    /** A task's next prompt, with the `ids` that answer it. */
    async prompt(started) {
      const [prompt] = (await waitFor(started, (update) => update.prompts)).prompts;
      return { ...prompt, ids: { invocation_id: started.invocation_id, prompt_id: prompt.prompt_id } };
    },
    /** Returns a task's current state, and leaves its result unreceived. */
    async look({ invocation_id }) {
      return (await call('list', { limit: 50 })).invocations.find((each) => each.invocation_id === invocation_id);
    },
    /** Suspends the MCP server until the next call, so that it does not restart a supervisor that the test kills. */
    pause() {
      isPaused = process.kill(transport.pid, 'SIGSTOP');
    },
    close() {
      resume();
      return client.close();
    },
  };
}

/** Waits for a task's end, and gives every prompt on the way the same answer. */
export async function finishAnswering(boss: Boss, { invocation_id }, decision: string) {
  const prompts = [];
  for (;;) {
    const [update] = (await boss.call('wait', { ids: [invocation_id], wait_seconds: 50 })).updates;
    if (update.reason === 'finished') return { result: update, prompts };
    for (const prompt of update.prompts ?? []) {
      prompts.push(prompt);
      await boss.call('answer_prompt', { invocation_id, prompt_id: prompt.prompt_id, decision });
    }
  }
}
