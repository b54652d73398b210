// A plugin that runs inside OpenCode, and the dialect that hears it. It closes these gaps of `opencode acp`:
// - The rules of an agent outrank all others, and only a plugin learns the names of the person's agents.
// - A request from a thread that the client has not opened is dropped, so a subagent that asks would wait for ever.
// - Neither retries nor the turns that another plugin starts are reported.
import * as z from 'zod';
import { blockCodeOf } from '../failure.ts';
import { steerByPrompt, type Dialect } from './dialect.ts';

const methods = {
  loaded: '_seatmux/loaded',
  subagent: '_seatmux/subagent',
  adopted: '_seatmux/adopted',
  retry: '_seatmux/retry',
  busy: '_seatmux/busy',
};

/** OpenCode has npm install a package before it loads any plugin. Without a network, npm's retries take over a minute. */
export const quickInstall = { npm_config_fetch_retries: '0', npm_config_fetch_timeout: '15000' };

/** With `unasked`, every agent asks about all but those rules. */
export function pluginSource(unasked: object | undefined): string {
  return `const settings = ${JSON.stringify({ unasked, methods, variables: Object.keys(quickInstall) })};\n${program}`;
}

const program = String.raw`
const { unasked, methods, variables } = settings;
const speaksAcp = process.argv.includes('acp');
const tell = (method, params) => speaksAcp && process.stdout.write(JSON.stringify({ jsonrpc: '2.0', method, params }) + '\n');

const asking = (rule) =>
  typeof rule === 'string'
    ? rule.replace('allow', 'ask')
    : Object.fromEntries(Object.entries(rule).map(([key, inner]) => [key, asking(inner)]));

// seatmux's reply comes on the same input as the protocol, and may be cut anywhere.
const adoption = (sessionId) =>
  new Promise((resolve) => {
    const reply = JSON.stringify({ method: methods.adopted, params: { sessionId } }).slice(1, -1);
    let heard = '';
    process.stdin.on('data', function listen(chunk) {
      heard = heard.slice(-reply.length) + chunk;
      if (!heard.includes(reply)) return;
      process.stdin.off('data', listen);
      resolve();
    });
    tell(methods.subagent, { sessionId });
  });

const busy = new Set();

export default async ({ client }) => ({
  async config(config) {
    if (unasked) {
      // seatmux's rule for all tools moves to the front, so that what the person has denied stays denied.
      config.permission = { '**': 'ask', ...config.permission };
      for (const each of [config, ...Object.values(config.agent ?? {})]) {
        if (each.permission) each.permission = { ...asking(each.permission), ...unasked };
      }
    }
    tell(methods.loaded, {});
  },
  // OpenCode waits for this before the model is called.
  async 'chat.message'({ sessionID: id }) {
    // The seat's own commands are to run npm as usual.
    for (const name of variables) delete process.env[name];
    if (speaksAcp && (await client.session.get({ path: { id } })).data?.parentID) await adoption(id);
  },
  async event({ event: { type, properties } }) {
    if (type !== 'session.status') return;
    const { sessionID: sessionId, status } = properties;
    if (status.type === 'idle') return void busy.delete(sessionId);
    if (status.type === 'retry') tell(methods.retry, status);
    if (!busy.has(sessionId)) tell(methods.busy, { sessionId });
    busy.add(sessionId);
  },
});
`;

const threadSchema = z.object({ sessionId: z.string() });
const retrySchema = z.object({ message: z.string() });

export function opencodeDialect(cwd: string, needsPlugin: boolean): Dialect {
  let isLoaded = false;
  return {
    ...steerByPrompt(),
    call: (call) => (call.title === 'task' ? { ...call, name: call.title } : call),
    // A cancel that crosses the withdrawal of a subagent's request can land on the next turn.
    stopsWhenWithdrawn: true,
    commands: { compactsUnlisted: true },
    opened() {
      if (isLoaded || !needsPlugin) return;
      throw new Error(
        "OpenCode did not load seatmux's plugin, which keeps the tier and relays the requests of subagents. " +
          'Unset OPENCODE_PURE, or update OpenCode.',
      );
    },
    notified(method, params, link) {
      if (method === methods.loaded) isLoaded = true;
      // In a task, the first of these comes before any answer, and so changes nothing.
      if (method === methods.busy && threadSchema.safeParse(params).data?.sessionId === link.sessionId())
        return { type: 'woke' };
      const subagent = method === methods.subagent ? threadSchema.safeParse(params).data : undefined;
      if (subagent) {
        // Once its thread is open too, its requests come like any other. Otherwise it must not start.
        link.request('session/resume', { ...subagent, cwd, mcpServers: [] }).then(
          () => link.notify(methods.adopted, subagent),
          () => link.notify('session/cancel'),
        );
      }
      const retry = method === methods.retry ? retrySchema.safeParse(params).data : undefined;
      return retry && { type: 'blocked', code: blockCodeOf(retry.message) ?? 'provider_error', message: retry.message };
    },
  };
}
