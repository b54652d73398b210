// Cline's dialect of ACP. Cline asks about every call of the main agent, but about no call of a subagent.
import * as z from 'zod';
import type { Answer } from '../../../protocol/prompt.ts';
import { optionalText } from '../parsing.ts';
import type { Dialect, RequestLink } from './dialect.ts';
import type { CallUpdate } from './messages.ts';
import { patchCall } from './patches.ts';

/** Cline accepts other input shapes too. No rule may match those, because seatmux cannot tell what they would run. */
const commandsSchema = z.strictObject({ commands: z.array(z.string()).min(1) });
const editSchema = z.object({ path: z.string(), old_text: optionalText, new_text: z.string() });
const patchSchema = z.union([z.string(), z.object({ input: z.string() }).transform(({ input }) => input)]);
const resultSchema = z.object({ result: z.string().catch(''), error: optionalText, success: z.boolean() });
const resultsSchema = z.union([z.array(resultSchema), resultSchema.transform((result) => [result])]);

const subagentTools = /^(spawn_agent$|ux_verifier$|subagent_|team_)/;
/** `search_codebase` searches only the seat's folder, and a skill is only text. */
const harmlessTools = ['search_codebase', 'skills'];

const noSubagents: Answer = {
  decision: 'deny',
  reason:
    'A subagent would run commands and edit files without approval, which this task does not allow. Do the work yourself.',
};

export const clineDialect: Dialect = {
  call: (call) => ({ ...call, ...(call.title ? restateInput(call) : restateResult(call)) }),
  action: ({ name, action }) => (harmlessTools.includes(name) ? { type: 'read', paths: [] } : action),
  subagentTool: 'subagent',
  permission(call, link) {
    const name = toolOf(call);
    if (subagentTools.test(name)) return Promise.resolve(noSubagents);
    const commands = name === 'run_commands' ? commandsSchema.safeParse(call.rawInput).data?.commands : undefined;
    return commands && commands.length > 1 ? askAboutEach(commands, link) : undefined;
  },
};

/** A title is the tool's name, then a colon and a part of the input. */
function toolOf({ title = '' }: CallUpdate): string {
  return title.split(':')[0] ?? '';
}

/**
 * Cline runs each command in its own shell. If they were joined, an open quote could hide the next one from the rules.
 */
async function askAboutEach(commands: string[], link: RequestLink): Promise<Answer | undefined> {
  for (const command of commands) {
    const action = { type: 'command', command } as const;
    const answer = await link.ask({ kind: 'permission', tool_name: 'run_commands', input: { command }, action });
    if (answer?.decision !== 'allow') return answer;
  }
  return { decision: 'allow' };
}

function restateInput(call: CallUpdate): Partial<CallUpdate> {
  const name = toolOf(call);
  // Cline sends no other sign that the subagent has started.
  if (subagentTools.test(name)) return { name: 'subagent', status: 'in_progress' };
  if (name === 'run_commands') {
    const commands = commandsSchema.safeParse(call.rawInput).data?.commands;
    return commands ? { name, rawInput: { command: commands.join('\n') } } : { name, kind: 'other' };
  }
  if (name === 'apply_patch') return { name, ...patchCall(patchSchema.safeParse(call.rawInput).data) };
  const edit = name === 'editor' ? editSchema.safeParse(call.rawInput).data : undefined;
  if (!edit) return { name };
  return { name, content: [{ type: 'diff', path: edit.path, oldText: edit.old_text, newText: edit.new_text }] };
}

/** Cline reports a call as `completed` even if all its parts failed. */
function restateResult({ rawOutput }: CallUpdate): Partial<CallUpdate> {
  const results = resultsSchema.safeParse(rawOutput).data;
  if (!results) return {};
  const failed = results.find(({ success }) => !success);
  const code = /^Command exited with code (\d+)/.exec(failed?.error ?? '')?.[1];
  const output = results.map(({ result, error }) => result || error).join('\n');
  return { rawOutput: { output, exit_code: code && Number(code) }, ...(failed && { status: 'failed' }) };
}
