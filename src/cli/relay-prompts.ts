import { once } from 'node:events';
import { createInterface, type Interface } from 'node:readline';
import type { RoomLink } from '../client/room-link.ts';
import type { Answer, OpenPrompt } from '../protocol/prompt.ts';
import { messageOf } from '../protocol/refusal.ts';
import type { RoomUpdate, TaskCard } from '../protocol/room.ts';
import { safeLine } from '../text/safe-text.ts';
import { isPerson } from './connect.ts';
import type { Context } from './context.ts';
import { promptText } from '../text/prompt-text.ts';
import { howToAnswer } from './print/how-to-answer.ts';
import { typedAnswers } from '../text/typed-answers.ts';

// A line that comes sooner was typed before its prompt could be read.
const settleMs = 400;

/** Asks the prompts of some tasks on the terminal, one by one. With no terminal it says how to answer them elsewhere. */
export function relayPrompts(
  link: RoomLink,
  context: Context,
  {
    isMine = () => true,
    onUpdate,
  }: { isMine?: (task: TaskCard) => boolean; onUpdate?: (update: RoomUpdate) => void } = {},
): void {
  const { stderr } = context;
  const mine = new Set<string>();
  const open = new Map<string, AbortController>();
  let lines: Interface | undefined;
  let queue = Promise.resolve();

  const relay = async (prompt: OpenPrompt, closed: AbortSignal): Promise<void> => {
    if (closed.aborted) return;
    stderr.write(`\n${promptText(prompt)}`);
    if (!isPerson()) return void stderr.write(howToAnswer(prompt));
    // Not before now, since a job in the background is stopped when it reads the terminal.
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

  link.watch(
    (update) => {
      const { reset, tasks, opened, closed } = update;
      onUpdate?.(update);
      for (const task of tasks) if (isMine(task)) mine.add(task.invocation_id);
      const gone = reset ? [...open.keys()].filter((id) => !opened.some(({ prompt_id }) => prompt_id === id)) : [];
      for (const prompt of opened) {
        if (!mine.has(prompt.invocation_id) || open.has(prompt.prompt_id)) continue;
        const controller = new AbortController();
        open.set(prompt.prompt_id, controller);
        queue = queue.then(() => relay(prompt, controller.signal));
      }
      for (const id of [...gone, ...closed.map(({ prompt_id }) => prompt_id)]) open.get(id)?.abort();
    },
    () => {},
  );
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
