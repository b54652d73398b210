import { sendAnswer, type Reach } from '../../client/room-link.ts';
import { Refusal } from '../../protocol/refusal.ts';
import { subjectsOf } from '../../text/permission-parts.ts';
import { promptText } from '../../text/prompt-text.ts';
import { revealed, safeLine } from '../../text/safe-text.ts';
import { typedAnswers } from '../../text/typed-answers.ts';
import { confirms } from '../confirm.ts';
import { connect } from '../connect.ts';
import type { Context, ExitCode, JsonFlag } from '../context.ts';
import { howToAnswer } from '../print/how-to-answer.ts';
import { print } from '../print/output.ts';

export async function prompts(context: Context, flags: JsonFlag): ExitCode {
  const open = (await connect(context).requestIfRunning('prompts', {})) ?? [];
  const listed = open.map((prompt) => `${promptText(prompt)}${howToAnswer(prompt)}`).join('\n');
  print(context, flags, open, listed || 'No prompts are waiting.\n');
}

interface AllowFlags {
  task?: boolean;
  always?: boolean;
  yes?: boolean;
}

export async function allow(context: Context, id: string, { task, always, yes }: AllowFlags): ExitCode {
  const client = connect(context);
  const open = task || always ? await client.request('prompts', {}) : [];
  const matches = open.filter(({ prompt_id }) => prompt_id.startsWith(id.toLowerCase()));
  // If there is nothing to confirm, send the answer anyway: the supervisor refuses it and explains why.
  const { patterns, always_in, ask, prompt_id = id } = (matches.length === 1 && matches[0]) || {};
  if (always_in !== undefined && ask?.kind === 'permission' && (patterns || always)) {
    const entries = patterns ?? subjectsOf(ask.action, ask.tool_name);
    const where = task ? 'for the rest of this task' : `from now on in ${always_in}`;
    const shown = revealed(entries.join('\n')).replace(/^/gm, '  │ ');
    context.stdout.write(`${safeLine(`This allows${patterns ? '' : ' exactly this'}, ${where}:`)}\n${shown}\n`);
    if (!yes && !(await confirms(context, 'Continue?'))) {
      context.stdout.write('Nothing was allowed. The prompt is still waiting.\n');
      return 1;
    }
  }
  const reach: Reach = task || patterns ? { patterns_for: task ? 'task' : 'project' } : { always };
  await sendAnswer(client, prompt_id, { decision: 'allow' }, reach);
  context.stdout.write('Allowed.\n');
}

export async function deny(context: Context, id: string, { reason }: { reason?: string }): ExitCode {
  await sendAnswer(connect(context), id, { decision: 'deny', reason });
  context.stdout.write('Denied.\n');
}

export async function answer(context: Context, id: string, texts: string[]): ExitCode {
  const client = connect(context);
  const open = await client.request('prompts', {});
  const ask = open.find(({ prompt_id }) => prompt_id.startsWith(id.toLowerCase()))?.ask;
  // If no such question is open, send the answer anyway: the supervisor refuses it and explains why.
  const questions = ask?.kind === 'question' ? ask.questions : [];
  if (questions.length > 1 && texts.length !== questions.length) {
    throw new Refusal(
      'invalid_argument',
      `This prompt has ${questions.length} questions, and ${texts.length} answers were given.`,
      {
        next: 'Give one quoted text for each, in order.',
      },
    );
  }
  await sendAnswer(client, id, typedAnswers(questions, questions.length === 1 ? [texts.join(' ')] : texts));
  context.stdout.write('Answered.\n');
}
