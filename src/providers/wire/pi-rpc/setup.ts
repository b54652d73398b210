// An extension that sets Pi up for one task at start-up, and reports facts that the RPC mode does not expose.

/** The status key under which the extension sends its report. See `reportSchema`. */
export const reportKey = 'seatmux-report';

interface SetupSettings {
  /** Lets the person's extensions add their model providers, and do nothing else. */
  onlyProviders: boolean;
  /** The `+name` and `-name` entries of `--tools`. Undefined when that flag names all the tools. */
  toolChanges?: string[];
  /** `--model` was given. Pi then fails instead of substituting another model. */
  hasModel: boolean;
}

export function setupSource(settings: SetupSettings): string {
  // This import slows Pi's start, so only a seat that needs it pays for it.
  const imports = settings.onlyProviders ? "import { ExtensionRunner } from '@earendil-works/pi-coding-agent';\n" : '';
  return `${imports}const settings = ${JSON.stringify({ ...settings, reportKey })};\n${program}`;
}

const program = String.raw`
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const providerEvents = ['before_provider_headers', 'before_provider_request', 'after_provider_response', 'provider_stream_event'];
let hooksAreOff = false;
let hadGuards = false;

// Pi's own --no-extensions would drop their providers too, and it has no narrower switch.
function keepOnlyProviders() {
  const { bindCore } = ExtensionRunner.prototype;
  ExtensionRunner.prototype.bindCore = function (...args) {
    for (const { resolvedPath, handlers, tools } of this.extensions) {
      if (/\/seatmux-(asking|setup)\.mjs$/.test(resolvedPath)) continue;
      const addsProvider = existsSync(resolvedPath) && /register(Provider|VirtualModel)/.test(readFileSync(resolvedPath, 'utf8'));
      const kept = addsProvider ? [...providerEvents, 'session_start'] : providerEvents;
      hadGuards ||= handlers.has('input') || handlers.has('tool_call');
      for (const event of handlers.keys()) if (!kept.includes(event)) handlers.delete(event);
      tools.clear();
    }
    hooksAreOff = true;
    return bindCore.apply(this, args);
  };
}

// Pi resumes a thread with the tools of its last turn, which may have been a read task.
function restoreTools(pi, messages) {
  const once = messages.flatMap(({ toolsAdded = [] }) => toolsAdded.map(({ name }) => name));
  const ofExtensions = pi.getAllTools().filter(({ sourceInfo }) => !sourceInfo.path.startsWith('builtin:')).map(({ name }) => name);
  const others = pi.getActiveTools().filter((name) => !['grep', 'find', 'ls'].includes(name));
  const { defaultTools } = pi.getSettings();
  const changes = (defaultTools ?? []).filter((entry) => /^[+-]/.test(entry));
  const named = (defaultTools ?? []).filter((entry) => !changes.includes(entry));
  const usual = named.length > 0 || defaultTools?.length === 0 ? named : ['read', 'bash', 'edit', 'write'];
  const tools = new Set([...usual, ...others, ...ofExtensions.filter((name) => once.includes(name))]);
  for (const change of [...changes, ...settings.toolChanges]) tools[change.startsWith('+') ? 'add' : 'delete'](change.slice(1));
  pi.setActiveTools([...tools]);
}

function modelOfThread(branch, model) {
  const chosen = branch.findLast(({ type }) => type === 'model_change');
  // The replies of a virtual model name the model that it routed to.
  if (chosen?.provider === model.provider && chosen.modelId === model.id) return [model.provider, model.id];
  const { message, provider, modelId } = branch.findLast((entry) => entry === chosen || entry.message?.role === 'assistant');
  return message ? [message.provider, message.model] : [provider, modelId];
}

// When the thread's model or the default one is out of reach, Pi takes any other that it has a key for.
function missingModel(pi, { model, modelRegistry, sessionManager }) {
  const { defaultProvider, defaultModel, enabledModels } = pi.getSettings();
  const branch = sessionManager.getBranch();
  const isResumed = branch.some(({ message }) => message?.role === 'assistant');
  if (settings.hasModel || !model || (!isResumed && enabledModels?.length > 0)) return undefined;
  const [provider, id] = isResumed ? modelOfThread(branch, model) : [defaultProvider, defaultModel];
  const available = modelRegistry.getAvailable();
  if (!provider || !id || provider === model.provider || available.length === 0) return undefined;
  return available.some((each) => each.provider === provider && each.id === id) ? undefined : provider + '/' + id;
}

function untrustedCommands(context) {
  const folder = join(context.cwd, '.pi/prompts');
  return context.isProjectTrusted() || !existsSync(folder) ? [] : readdirSync(folder).map((name) => name.replace(/\.md$/, ''));
}

export default (pi) => {
  if (settings.onlyProviders) keepOnlyProviders();
  pi.on('session_start', (_, { sessionManager }) => {
    const messages = sessionManager.getBranch().flatMap(({ message }) => (message?.role === 'system' ? [message] : []));
    if (settings.toolChanges && messages.length > 0) restoreTools(pi, messages);
  });
  // This event follows the session_start of every extension.
  pi.on('resources_discover', (_, context) => {
    if (context.mode !== 'rpc') return;
    const report = { hooksAreOff, hadGuards, missingModel: missingModel(pi, context), untrustedCommands: untrustedCommands(context) };
    context.ui.setStatus(settings.reportKey, JSON.stringify(report));
  });
};
`;
