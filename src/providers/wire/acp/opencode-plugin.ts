// A plugin that runs inside OpenCode. It closes these gaps of `opencode acp`:
// - The rules of an agent outrank all others, and only a plugin learns the names of the person's agents.
// - A request from a thread that the client has not opened is dropped, so a subagent that asks would wait for ever.
// - Neither retries nor the turns that another plugin starts are reported.
// - A command that starts no program, such as `> file`, is not asked about.
// - A request names neither the folder of a command nor the file to read, and can overtake the update that does.
// - Usage comes only at a turn's end, with the tokens of its last model call alone, and leaves out subagents.
// - A fork works in its parent's folder, whatever the client asked for.
// - A model that takes no images is sent an error in their place, and answers all the same.

export const methods = {
  loaded: '_seatmux/loaded',
  subagent: '_seatmux/subagent',
  called: '_seatmux/called',
  starting: '_seatmux/starting',
  reply: '_seatmux/reply',
  retry: '_seatmux/retry',
  busy: '_seatmux/busy',
  step: '_seatmux/step',
  moved: '_seatmux/moved',
  textOnly: '_seatmux/textOnly',
};

/** OpenCode has npm install a package before it loads any plugin. Without a network, npm's retries take over a minute. */
export const quickInstall = { npm_config_fetch_retries: '0', npm_config_fetch_timeout: '15000' };

interface PluginSettings {
  /** If set, every OpenCode agent asks about everything that these rules do not allow. */
  unasked?: object;
  /**
   * The agent of a read seat. The plugin enables its shell, because only the plugin can make every command ask first.
   */
  reader?: string;
  /** The sandbox's shell. */
  shell?: string;
  /** The folder of a thread that opens as a fork. */
  forkIn?: string;
}

export function pluginSource(settings: PluginSettings): string {
  return `const settings = ${JSON.stringify({ ...settings, methods, variables: Object.keys(quickInstall) })};\n${program}`;
}

const program = String.raw`
const { unasked, reader, shell, forkIn, methods, variables } = settings;
const speaksAcp = process.argv.includes('acp');
const tell = (method, params) => speaksAcp && process.stdout.write(JSON.stringify({ jsonrpc: '2.0', method, params }) + '\n');

const asking = (rule) =>
  typeof rule === 'string'
    ? rule.replace('allow', 'ask')
    : Object.fromEntries(Object.entries(rule).map(([key, inner]) => [key, asking(inner)]));

// seatmux's replies come on the same input as the protocol, and may be cut anywhere.
const waiting = new Map();
let lastKey = 0;
let heard = '';
function listen(chunk) {
  const lines = (heard + chunk).split('\n');
  heard = lines.pop();
  for (const line of lines.filter((each) => each.includes('"method":"' + methods.reply + '"'))) {
    const { params } = JSON.parse(line);
    waiting.get(params.key)?.(params);
    waiting.delete(params.key);
  }
}
// OpenCode hears them too, and would print each as an error.
const printError = console.error;
console.error = (...parts) => void (parts[1]?.method === methods.reply || printError(...parts));
const ask = (method, params) =>
  new Promise((resolve) => {
    if (lastKey === 0) process.stdin.on('data', listen);
    waiting.set(++lastKey, resolve);
    tell(method, { ...params, key: lastKey });
  });

async function confirm(callID, tool, args) {
  const { refusal } = await ask(methods.starting, { callID, tool, args });
  if (refusal) throw new Error(refusal);
}

// An edit would start a formatter or a language server outside the sandbox, and those run the project's code.
const confinement = shell ? { shell, formatter: false, lsp: false } : {};
const confirmsCommands = speaksAcp && Boolean(unasked || reader);
const commands = new Map();
const busy = new Set();

async function moveFork(client, { id: sessionID, directory }) {
  if (directory === forkIn) return tell(methods.moved, {});
  const body = { sessionID, destination: { directory: forkIn } };
  const request = { url: '/experimental/control-plane/move-session', body, headers: { 'Content-Type': 'application/json' } };
  const { error } = await (async () => client._client.post(request))().catch((error) => ({ error }));
  tell(methods.moved, { error: error && String(error.data?.message ?? error.message ?? error) });
}

async function checkImages(client, { providerID, modelID }) {
  const { providers = [] } = (await client.config.providers()).data ?? {};
  if (providers.find(({ id }) => id === providerID)?.models[modelID]?.capabilities?.input?.image !== false) return;
  tell(methods.textOnly, { model: providerID + '/' + modelID });
  throw new Error('This model takes no images.');
}

export default async ({ client }) => ({
  async config(config) {
    if (unasked) {
      // seatmux's rule for all tools moves to the front, so that what the person has denied stays denied.
      config.permission = { '**': 'ask', ...config.permission };
      for (const each of [config, ...Object.values(config.agent ?? {})]) {
        if (each.permission) each.permission = { ...asking(each.permission), ...unasked };
      }
    }
    if (reader) {
      const own = config.permission?.bash ?? {};
      config.agent[reader].permission['bas?'] = { '**': 'ask', ...asking(typeof own === 'string' ? { '*': own } : own) };
    }
    // A plugin that comes later cannot change these.
    for (const [name, value] of Object.entries(confinement)) {
      Object.defineProperty(config, name, { get: () => value, set() {}, enumerable: true });
    }
    tell(methods.loaded, {});
  },
  async 'tool.execute.before'({ tool, sessionID, callID }, { args }) {
    if (tool === 'bash') tell(methods.called, { callID, args });
    if (confirmsCommands && tool === 'bash') commands.set(sessionID + callID, args);
    if (shell && ['read', 'glob', 'grep'].includes(tool)) await confirm(callID, tool, args);
  },
  // This comes after the person's deny rules and OpenCode's own request, just before the command starts.
  async 'shell.env'({ sessionID, callID }) {
    const args = commands.get(sessionID + callID);
    if (args) await confirm(callID, 'bash', args);
  },
  async 'tool.execute.after'({ sessionID, callID }) {
    commands.delete(sessionID + callID);
  },
  // OpenCode waits for this before the model is called.
  async 'chat.message'({ sessionID: id }, { message, parts }) {
    // The seat's own commands are to run npm as usual.
    for (const name of variables) delete process.env[name];
    if (!speaksAcp) return;
    if (!(await client.session.get({ path: { id } })).data?.parentID) {
      const hasImages = parts.some(({ url }) => url?.startsWith('data:image/'));
      return hasImages ? checkImages(client, message.model) : undefined;
    }
    // OpenCode has attached each @file of the subagent's brief, unasked.
    if (shell) parts.splice(0, Infinity, ...parts.filter(({ type, synthetic }) => type === 'text' && !synthetic));
    await ask(methods.subagent, { sessionId: id });
  },
  async event({ event: { type, properties } }) {
    if (type === 'message.part.updated' && properties.part.type === 'step-finish') tell(methods.step, properties.part);
    if (type === 'session.created' && forkIn && !properties.info.parentID) void moveFork(client, properties.info);
    if (type !== 'session.status') return;
    const { sessionID: sessionId, status } = properties;
    if (status.type === 'idle') return void busy.delete(sessionId);
    if (status.type === 'retry') tell(methods.retry, status);
    if (!busy.has(sessionId)) tell(methods.busy, { sessionId });
    busy.add(sessionId);
  },
});
`;
