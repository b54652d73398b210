import { once } from 'node:events';
import { createInterface, type Interface } from 'node:readline';
import type { RoomLink } from '../client/room-link.ts';
import type { Answer, OpenPrompt } from '../protocol/prompt.ts';
import { messageOf } from '../protocol/refusal.ts';
import { safeLine } from '../text/safe-text.ts';
import { isPerson } from './connect.ts';
import type { Context } from './context.ts';
import { promptText } from '../text/prompt-text.ts';
import { howToAnswer } from './print/how-to-answer.ts';
import { typedAnswers } from '../text/typed-answers.ts';
import type { PromptHandler } from './watch-prompts.ts';

// A line that arrives sooner than this was typed before the person could read the prompt, so it is ignored.
const settleMs = 400;

/** Asks each prompt on the terminal. With no terminal it says how to answer elsewhere, and adds `advice`. */
export function relayPrompts(link: RoomLink, context: Context, advice = ''): PromptHandler {
  const { stderr } = context;
  let lines: Interface | undefined;

  return async (prompt, _task, closed) => {
    stderr.write(`\n${promptText(prompt)}`);
    if (!isPerson())
      return void stderr.write(`Waiting until the person answers this prompt. ${howToAnswer(prompt)}${advice}`);
    // Open the reader only now, because a background job is suspended as soon as it reads the terminal.
    const reader = (lines ??= createInterface({ input: context.stdin, terminal: false }));
    const ask = async (question: string): Promise<string> => {
      stderr.write(question);
      const shownAt = performance.now();
      for (;;) {
        const [line] = (await once(reader, 'line', { signal: closed })) as [string];
        if (performance.now() - shownAt >= settleMs && line.trim() !== '') return line.trim();
        stderr.write(question);
      }
    };
    try {
      await link.answer(prompt.prompt_id, await askOnTerminal(prompt, ask));
    } catch (error) {
      stderr.write(closed.aborted ? '\n' : `${safeLine(messageOf(error))}\n`);
    }
  };
}

async function askOnTerminal({ ask }: OpenPrompt, read: (question: string) => Promise<string>): Promise<Answer> {
  if (ask.kind === 'question') {
    const texts: string[] = [];
    for (const index of ask.questions.keys())
      texts.push(await read(ask.questions.length > 1 ? `Answer ${index + 1}: ` : 'Answer: '));
    return typedAnswers(ask.questions, texts);
  }
  const line = await read('Allow? y, n, or a reason to deny: ');
  if (/^y(es)?$/i.test(line)) return { decision: 'allow' };
  return { decision: 'deny', reason: /^no?$/i.test(line) ? undefined : line };
}
