// Pi neither asks for permission nor lets its model ask a question. This extension adds both, and keeps the
// person's extensions from starting a turn between tasks.

export const readingTools = ['read', 'grep', 'find', 'ls'];
export const questionTool = 'ask_user';

/** The title of the extension's dialogs. They are text input dialogs, so that a denial can carry its reason. */
export const dialogTitle = 'seatmux';

/** The title of the dialog with which the extension asks whether a task is running. */
export const taskCheckTitle = 'seatmux-task';

/** seatmux's reply to a dialog: whether the call may run, and if not, what the model reads as its result. */
export type Verdict = { allowed: true } | { allowed: false; text: string };

interface AskingSettings {
  /** Whether tool calls need an approval. */
  guards: boolean;
  /** The only tools that the model may call. Another extension's replacement for one of them is blocked. */
  onlyTools?: string[];
  /** Folders that may be read without approval. */
  readable: string[];
  /** The dialogs are shown to the person on Pi's own screen, and not sent to seatmux. */
  asksOnScreen: boolean;
  /** The seat's shell, in the tier `sandbox`. */
  shell?: string;
}

export function askingSource(settings: AskingSettings): string {
  // This import slows Pi's start, so only a seat that needs it pays for it.
  const imports = settings.shell ? "import { createBashToolDefinition } from '@earendil-works/pi-coding-agent';\n" : '';
  return `${imports}const settings = ${JSON.stringify({ ...settings, readingTools, questionTool, dialogTitle, taskCheckTitle })};\n${program}`;
}

const program = String.raw`
import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

// The path that Pi's own tools will make of a model's words.
function targetOf(written, cwd) {
  const path = written.replace(/[\u00a0\u2000-\u200a\u202f\u205f\u3000]/g, ' ').replace(/^@/, '');
  return resolve(cwd, path.startsWith('file://') ? fileURLToPath(path) : path.replace(/^~(?=\/|$)/, homedir));
}

function throughLinks(path) {
  try {
    return realpathSync(path);
  } catch {
    return join(throughLinks(dirname(path)), basename(path));
  }
}

const asFolder = (path) => join(throughLinks(path), '/');
const isReadable = (path) => settings.readable.some((folder) => asFolder(path).startsWith(asFolder(folder)));

async function askOnScreen(ui, signal, { tool, input }) {
  if (tool === settings.questionTool) {
    const answer = await ui.input([input.question, ...(input.options ?? [])].join('\n'), '', { signal });
    return { text: answer ?? 'No answer was given.' };
  }
  const allowed = await ui.confirm('Allow ' + tool + '?', JSON.stringify(input, null, 2), { signal });
  return { allowed, text: 'The person denied it.' };
}

// Without the signal, an abort would wait for the dialog for ever.
async function consult({ ui }, signal, call) {
  if (settings.asksOnScreen) return askOnScreen(ui, signal, call);
  const reply = await ui.input(settings.dialogTitle, JSON.stringify(call), { signal });
  return reply === undefined ? { allowed: false, text: 'The request was withdrawn.' } : JSON.parse(reply);
}

function runOnlyInTasks(pi) {
  pi.on('input', ({ source }, context) => ({ action: source === 'extension' && context.isIdle() ? 'handled' : 'continue' }));
  // An extension's custom message starts a run with no input event.
  pi.on('agent_start', async (_, context) => {
    if (!(await context.ui.confirm(settings.taskCheckTitle, ''))) context.abort();
  });
}

function addQuestionTool(pi) {
  pi.registerTool({
    name: settings.questionTool,
    label: 'Ask',
    description: 'Put one question to whoever gave you this task, and wait for the answer. Use it when you cannot go on without one.',
    parameters: {
      type: 'object',
      required: ['question'],
      properties: {
        question: { type: 'string' },
        options: { type: 'array', items: { type: 'string' }, description: 'Suggested answers. Another may be given.' },
      },
    },
    async execute(_id, input, signal, _onUpdate, context) {
      const { text } = await consult(context, signal, { tool: settings.questionTool, input });
      return { content: [{ type: 'text', text }], details: {} };
    },
  });
}

const sourceOf = (pi, tool) => pi.getAllTools().find(({ name }) => name === tool)?.sourceInfo;

// It asks as it runs, so the person's extensions see the plain command and cannot change it afterwards.
function replaceShellTool(pi, cwd) {
  if (sourceOf(pi, 'bash')?.source !== 'builtin') return;
  const active = pi.getActiveTools();
  const bash = createBashToolDefinition(cwd, { shellPath: settings.shell });
  pi.registerTool({
    ...bash,
    async execute(id, input, signal, onUpdate, context) {
      const { allowed, text } = await consult(context, signal, { tool: 'bash', input, isConfined: true });
      if (!allowed) throw new Error(text);
      return bash.execute(id, input, signal, onUpdate, context);
    },
  });
  pi.setActiveTools(active);
}

export default (pi) => {
  if (settings.shell) pi.on('session_start', (_, { cwd }) => replaceShellTool(pi, cwd));
  // Any earlier, and Pi would refuse to start if another extension has a tool of this name.
  pi.on('session_start', () => addQuestionTool(pi));
  if (!settings.asksOnScreen) runOnlyInTasks(pi);

  if (!settings.guards) return;
  pi.on('tool_call', async ({ toolName: tool, input }, context) => {
    if (tool === settings.questionTool) return undefined;
    const reads = settings.readingTools.includes(tool);
    const source = sourceOf(pi, tool);
    if (source?.path.endsWith('/seatmux-asking.mjs')) return undefined;
    const isOwn = source?.source === 'builtin';
    if (settings.onlyTools && !(settings.onlyTools.includes(tool) && isOwn)) return { block: true, reason: "This task has only Pi's own tools for reading." };
    const hasPath = reads || tool === 'write' || tool === 'edit';
    const path = hasPath ? targetOf(input.path ?? '.', context.cwd) : undefined;
    if (reads && isReadable(path)) return undefined;
    // Pi would try other spellings of a missing path, and one of them may be a link to a hidden file.
    if (reads && settings.shell && !existsSync(path)) return { block: true, reason: 'No such file or folder: ' + path };
    const { allowed, text } = await consult(context, context.signal, { tool, input, path });
    return allowed ? undefined : { block: true, reason: text };
  });
};
`;
