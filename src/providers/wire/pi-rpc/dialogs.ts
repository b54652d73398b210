// An extension's dialogs as prompts: those of the gate, and those of the person's own extensions.
import * as z from 'zod';
import type { Answer, Ask } from '../../../protocol/prompt.ts';
import { gateTitle, questionTool, type Verdict } from './gate.ts';
import { gateCallSchema, parsed, type Dialog, type GateCall } from './messages.ts';
import { actionOf } from './tools.ts';

const questionSchema = z.object({ question: z.string(), options: z.array(z.string()).catch([]) });

interface Relay {
  ask: Ask;
  /** The fields of the `extension_ui_response`. */
  replyTo: (answer: Answer) => object;
}

export const dismissal = { cancelled: true };

export function relayOf(dialog: Dialog): Relay {
  const call = gateCallIn(dialog);
  if (!call) return foreignRelay(dialog);
  const asked = call.tool === questionTool ? questionSchema.safeParse(call.input).data : undefined;
  return {
    ask: asked
      ? questionOf(asked.question, asked.options)
      : { kind: 'permission', tool_name: call.tool, input: call.input, action: actionOf(call) },
    replyTo: (answer) => ({ value: JSON.stringify(verdictOf(answer, asked !== undefined)) }),
  };
}

function gateCallIn({ method, title, placeholder }: Dialog): GateCall | undefined {
  return method === 'input' && title === gateTitle ? parsed(gateCallSchema, placeholder) : undefined;
}

function verdictOf(answer: Answer, isQuestion: boolean): Verdict {
  if (answer.decision === 'allow' && !isQuestion) return { allowed: true };
  const refusal = isQuestion ? 'No answer was given.' : 'This was denied.';
  const reason = answer.decision === 'deny' && answer.reason ? ` The reason: ${answer.reason}` : '';
  return { allowed: false, text: textOf(answer) ?? refusal + reason };
}

/** Even a `confirm` is a question, so that no tier answers for the person what their own extension asks. */
function foreignRelay({ method, title, message, prefill, options }: Dialog): Relay {
  const question = [title, message, prefill].filter(Boolean).join('\n');
  return {
    ask: questionOf(question, method === 'confirm' ? ['Yes', 'No'] : options),
    replyTo: (answer) => {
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
