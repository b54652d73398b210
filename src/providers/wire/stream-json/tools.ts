// Claude Code's tools, in seatmux's terms.
import * as z from 'zod';
import type { Action, Answer, Ask } from '../../../protocol/prompt.ts';
import type { SeatEvent } from '../../provider.ts';
import { fileDiff, hunksOf, oneLine, withoutLineNumbers } from '../tool-text.ts';
import type { ToolInput, ToolResult } from './messages.ts';

const questionsSchema = z
  .array(
    z.object({
      question: z.string(),
      header: z.string().optional(),
      options: z.array(z.object({ label: z.string(), description: z.string().optional() })).default([]),
      multiSelect: z.boolean().optional(),
    }),
  )
  .min(1);

const edit = (path: string, hunks: string): Action => ({
  type: 'edit',
  paths: [path],
  diff: fileDiff(path, path, hunks),
});
/** Claude Code trims and normalises a path before it reads, and each spelling may lead to a different file. */
const read = (path = '.'): Action => ({ type: 'read', paths: [...new Set([path, path.trim().normalize()])] });

const commandSchema = z
  .object({ command: z.string(), dangerouslyDisableSandbox: z.boolean().optional() })
  .transform(({ command, dangerouslyDisableSandbox: leaves }): Action => ({
    type: 'command',
    command,
    ...(leaves && { sandbox: 'outside' }),
  }));

/** An input that does not fit its tool's shape is `other`, and is shown whole. */
const actions = new Map<string, z.ZodType<Action>>(
  Object.entries({
    Bash: commandSchema,
    Monitor: commandSchema,
    Write: z
      .object({ file_path: z.string(), content: z.string() })
      .transform(({ file_path, content }) => edit(file_path, hunksOf('', content))),
    Edit: z
      .object({
        file_path: z.string(),
        old_string: z.string(),
        new_string: z.string(),
        replace_all: z.boolean().optional(),
      })
      .transform(({ file_path, old_string, new_string, replace_all }) => {
        const heading = replace_all ? '@@ every occurrence @@' : '@@';
        return edit(file_path, withoutLineNumbers(hunksOf(old_string, new_string), heading));
      }),
    NotebookEdit: z
      .object({ notebook_path: z.string() })
      .transform(({ notebook_path }): Action => ({ type: 'edit', paths: [notebook_path] })),
    Read: z.object({ file_path: z.string() }).transform(({ file_path }) => read(file_path)),
    Grep: z.object({ path: z.string().optional() }).transform(({ path }) => read(path)),
    // A pattern that is absolute or contains `..` reads outside `path`.
    Glob: z
      .object({ path: z.string().optional(), pattern: z.string().regex(/^(?![/~]|.*\.\.)/) })
      .transform(({ path }) => read(path)),
  }),
);

const kinds = ['command', 'edit', 'read'] as const;
const summaryKeys = [
  'command',
  'file_path',
  'notebook_path',
  'pattern',
  'url',
  'query',
  'subject',
  'description',
  'skill',
];

function actionOf(name: string, input: ToolInput): Action {
  return actions.get(name)?.safeParse(input).data ?? { type: 'other' };
}

interface Place {
  /** Undefined where Claude Code has not said in which folder the call starts. */
  cwd?: string;
  /** Claude Code is using the shell of the tier `sandbox`. */
  hasSandbox: boolean;
}

/**
 * Resolves an action against its folder.
 * Without `cwd`, a relative path or a command becomes `other`, so that no rule judges it by the wrong folder.
 */
function placed(action: Action, place: Place | undefined): Action {
  // The command would leave the CLI's own sandbox, and no seatmux rule covers that.
  if (action.type === 'command' && action.sandbox && !place?.hasSandbox) return { type: 'other' };
  if (!place) return action;
  const { cwd, hasSandbox } = place;
  if (action.type === 'command') {
    if (cwd === undefined) return { type: 'other' };
    return { ...action, cwd, ...(hasSandbox && { isConfined: action.sandbox !== 'outside' }) };
  }
  if (action.type !== 'read' && action.type !== 'edit') return action;
  const isWhole = (path: string): boolean => /^[/~]/.test(path);
  if (cwd === undefined && !action.paths.every(isWhole)) return { type: 'other' };
  return { ...action, paths: action.paths.map((path) => (isWhole(path) ? path : `${cwd}/${path}`)) };
}

export function askOf(name: string, input: ToolInput, place?: Place): Ask {
  const questions = name === 'AskUserQuestion' ? questionsSchema.safeParse(input.questions).data : undefined;
  if (!questions) return { kind: 'permission', tool_name: name, input, action: placed(actionOf(name, input), place) };
  return {
    kind: 'question',
    questions: questions.map(({ multiSelect, ...rest }) => ({ ...rest, multi_select: multiSelect })),
  };
}

const reasonOf = (answer: Answer): string => (answer.decision === 'deny' && answer.reason) || 'This was denied.';

/** The reply of a PreToolUse hook that refuses a call. */
export function denialOf(answer: Answer): object {
  const decision = { permissionDecision: 'deny', permissionDecisionReason: reasonOf(answer) };
  return { hookSpecificOutput: { hookEventName: 'PreToolUse', ...decision } };
}

export function verdictOf(answer: Answer, input: ToolInput): object {
  switch (answer.decision) {
    case 'allow':
      return { behavior: 'allow', updatedInput: input };
    case 'deny':
      return { behavior: 'deny', message: reasonOf(answer) };
    case 'answer': {
      const answers = Object.entries(answer.answers).map(([question, given]) => [question, given.join(', ')] as const);
      return { behavior: 'allow', updatedInput: { ...input, answers: Object.fromEntries(answers) } };
    }
  }
}

export function toolStarted(id: string, name: string, input: ToolInput): SeatEvent {
  const action = actionOf(name, input);
  const subject =
    summaryKeys.map((key) => input[key]).find((value) => typeof value === 'string') ??
    questionsSchema.safeParse(input.questions).data?.[0]?.question;
  const summary = oneLine(subject ?? JSON.stringify(input));
  const kind = name === 'Grep' || name === 'Glob' ? 'search' : kinds.find((each) => each === action.type);
  return { type: 'tool_started', id, name, kind, summary, diff: action.type === 'edit' ? action.diff : undefined };
}

export function toolFinished({ tool_use_id: id, is_error, content = '' }: ToolResult, name: string): SeatEvent {
  const output = typeof content === 'string' ? content : content.flatMap((block) => block?.text ?? []).join('\n');
  // Claude Code gives an exit code only as the first line of a failed command's output.
  const exit = name === 'Bash' && is_error ? /^Exit code (\d+)\n?/.exec(output) : null;
  if (!exit) return { type: 'tool_finished', id, ok: !is_error, output };
  return { type: 'tool_finished', id, ok: false, output: output.slice(exit[0].length), exit_code: Number(exit[1]) };
}
