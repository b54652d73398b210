import * as z from 'zod';
import type { Answer, Ask, Question } from '../../protocol/prompt.ts';

const titledOptions = z.array(z.object({ const: z.string(), title: z.string().nullish() })).nullish();
const choicesSchema = z.object({ enum: z.array(z.string()).nullish(), oneOf: titledOptions, anyOf: titledOptions });
const fieldSchema = choicesSchema.extend({
  type: z.string().optional(),
  title: z.string().nullish(),
  description: z.string().nullish(),
  items: choicesSchema.optional(),
});
const formSchema = z.object({ properties: z.record(z.string(), fieldSchema).default({}) });

type Field = z.infer<typeof fieldSchema>;
type Value = string | number | boolean | string[];
type FormResult = { action: 'decline' } | { action: 'accept'; content: Record<string, Value> };

/** Turns an ACP or MCP elicitation into one question per field. A form with no fields becomes a permission request. */
export function formRelay(
  message: string,
  requestedSchema: unknown,
  permission: { tool_name: string; input: object },
): { ask: Ask; resultOf: (answer: Answer) => FormResult } {
  const entries = Object.entries(formSchema.safeParse(requestedSchema).data?.properties ?? {});
  const texts = distinct(
    entries.map(([name, { title, description }]) => {
      const own = description ?? title ?? (entries.length > 1 ? name : message);
      return own.includes(message) ? own : `${message}\n${own}`;
    }),
  );
  const fields = entries.map(([name, field], index) => ({ name, field, text: texts[index] ?? name }));
  const questions = fields.map(({ field, text }) => ({
    question: text,
    header: field.title ?? undefined,
    options: optionsOf(field),
    multi_select: field.type === 'array',
  }));
  return {
    ask:
      fields.length > 0
        ? { kind: 'question', questions }
        : { kind: 'permission', ...permission, action: { type: 'other' } },
    resultOf(answer) {
      if (answer.decision === 'deny') return { action: 'decline' };
      const answers = answer.decision === 'answer' ? answer.answers : {};
      const values = fields.flatMap(({ name, field, text }) => {
        const value = valueOf(field, answers[text] ?? []);
        return value === undefined ? [] : [[name, value] as const];
      });
      return { action: 'accept', content: Object.fromEntries(values) };
    },
  };
}

/** Answers are keyed by a question's text, so no two may read the same. */
export function distinct(texts: string[]): string[] {
  return texts.map((text, index) => (texts.indexOf(text) === index ? text : `${text} (${index + 1})`));
}

function optionsOf(field: Field): Question['options'] {
  if (field.type === 'boolean') return [{ label: 'Yes' }, { label: 'No' }];
  const choices = field.items ?? field;
  const titled = (choices.oneOf ?? choices.anyOf)?.map(({ const: label, title }) =>
    title && title !== label ? { label, description: title } : { label },
  );
  return titled ?? choices.enum?.map((label) => ({ label })) ?? [];
}

function valueOf({ type }: Field, given: string[]): Value | undefined {
  if (given.length === 0) return undefined;
  if (type === 'array') return given;
  const text = given.join(', ');
  if (type === 'boolean') return /^(y|yes|true)$/i.test(text.trim());
  const isNumber = (type === 'number' || type === 'integer') && text.trim() !== '' && Number.isFinite(Number(text));
  return isNumber ? Number(text) : text;
}
