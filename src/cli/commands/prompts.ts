import { sendAnswer } from '../../client/room-link.ts';
import { Refusal } from '../../protocol/refusal.ts';
import { promptText } from '../../text/prompt-text.ts';
import { typedAnswers } from '../../text/typed-answers.ts';
import { connect } from '../connect.ts';
import type { Context, ExitCode, JsonFlag } from '../context.ts';
import { howToAnswer } from '../print/how-to-answer.ts';
import { print } from '../print/output.ts';

export async function prompts(context: Context, flags: JsonFlag): ExitCode {
  const open = (await connect(context).requestIfRunning('prompts', {})) ?? [];
  const listed = open.map((prompt) => `${promptText(prompt)}${howToAnswer(prompt)}`).join('\n');
  print(context, flags, open, listed || 'No prompt waits.\n');
}

export async function allow(context: Context, id: string): ExitCode {
  await sendAnswer(connect(context), id, { decision: 'allow' });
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
  // With no such question open, the supervisor says why.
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
