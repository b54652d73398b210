// Turns Pi's dialogs into prompts, both those of seatmux's extension (`asking.ts`) and those of the person's own.
import * as z from 'zod';
import type { Answer, Ask } from '../../../protocol/prompt.ts';
import { parseJson } from '../parsing.ts';
import type { Relay } from '../turns.ts';
import { dialogTitle, questionTool, type Verdict } from './asking.ts';
import { askedCallSchema, type Dialog, type AskedCall } from './messages.ts';
import { actionOf } from './tools.ts';

const questionSchema = z.object({ question: z.string(), options: z.array(z.string()).catch([]) });

export const dismissal = { cancelled: true };

export function relayOf(dialog: Dialog): Relay {
  const call = askedCallIn(dialog);
  if (!call) return foreignRelay(dialog);
  const asked = call.tool === questionTool ? questionSchema.safeParse(call.input).data : undefined;
  return {
    ask: asked
      ? questionOf(asked.question, asked.options)
      : { kind: 'permission', tool_name: call.tool, input: call.input, action: actionOf(call) },
    resultOf: (answer) => ({ value: JSON.stringify(verdictOf(answer, asked !== undefined)) }),
  };
}

function askedCallIn({ method, title, placeholder }: Dialog): AskedCall | undefined {
  if (method !== 'input' || title !== dialogTitle) return undefined;
  return askedCallSchema.safeParse(parseJson(placeholder)).data;
}

function verdictOf(answer: Answer, isQuestion: boolean): Verdict {
  if (answer.decision === 'allow' && !isQuestion) return { allowed: true };
  const refusal = isQuestion ? 'No answer was given.' : 'This was denied.';
  const reason = answer.decision === 'deny' && answer.reason ? ` The reason: ${answer.reason}` : '';
  return { allowed: false, text: textOf(answer) ?? refusal + reason };
}

/**
 * A dialog of the person's own extension. Even a `confirm` becomes a question, so that no tier can answer it for them.
 */
function foreignRelay({ method, title, message, prefill, options }: Dialog): Relay {
  const question = [title, message, prefill].filter(Boolean).join('\n');
  return {
    ask: questionOf(question, method === 'confirm' ? ['Yes', 'No'] : options),
    resultOf: (answer) => {
      const value = textOf(answer);
      if (value === undefined || (method === 'select' && !options.includes(value))) return dismissal;
      return method === 'confirm' ? { confirmed: /^y(es)?$/i.test(value.trim()) } : { value };
    },
  };
}

function questionOf(question: string, labels: string[]): Ask {
  return { kind: 'question', questions: [{ question, options: labels.map((label) => ({ label })) }] };
}

function textOf(answer: Answer): string | undefined {
  return answer.decision === 'answer' ? Object.values(answer.answers).flat().join(', ') : undefined;
}
