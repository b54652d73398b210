// The `prefix_rule` calls of a Codex rules file.
import * as z from 'zod';
import type { OwnRule } from './own-rule.ts';
import { statementsIn, type Statement } from './starlark.ts';

const decisions = { allow: 'allow', prompt: 'ask', forbidden: 'deny' } as const;
const mostWords = 200;
/**
 * The arguments of `prefix_rule`, in order. Any other makes the rule unreadable: it may be a misspelt `decision`, and a
 * rule with no decision allows.
 */
const ruleSchema = z.strictObject({
  /** A nested list holds the alternatives for one word. */
  pattern: z
    .array(z.union([z.string(), z.array(z.string()).min(1)]))
    .min(1)
    .max(mostWords),
  decision: z.enum(['allow', 'prompt', 'forbidden']).default('allow'),
  match: z.unknown().optional(),
  not_match: z.unknown().optional(),
  justification: z.unknown().optional(),
});
/** Codex's other functions, which allow and forbid no command. */
const otherCalls = ['host_executable', 'network_rule'];
const mostAlternatives = 200;

export function codexRules(text: string): OwnRule[] {
  return statementsIn(text).flatMap(rulesOf);
}

function rulesOf({ text, call }: Statement): OwnRule[] {
  if (call && otherCalls.includes(call.name)) return [];
  const { data } = ruleSchema.safeParse(call?.name === 'prefix_rule' && argumentsOf(call));
  if (!data) {
    // An unreadable statement could define any rule. If it mentions `prompt` or `forbidden`, it could narrow any other.
    const commands = { reason: 'only a prefix_rule with literal arguments can be read', start: '' };
    return [{ text, decision: /["'](prompt|forbidden)["']/i.test(text) ? 'ask' : 'allow', commands }];
  }

  const rule = { text, decision: decisions[data.decision] };
  const choices = data.pattern.map((word) => [word].flat());
  if (choices.reduce((count, { length }) => count * length, 1) > mostAlternatives)
    return [{ ...rule, commands: { reason: `it has more than ${mostAlternatives} alternatives`, start: '' } }];
  return choices
    .reduce<string[][]>((heads, words) => heads.flatMap((head) => words.map((word) => [...head, word])), [[]])
    .map((words) => ({ ...rule, commands: { words, isOpen: true } }));
}

/** A call's arguments by name. Undefined if one is given both by position and by name. */
function argumentsOf({ positional, named }: NonNullable<Statement['call']>): object | undefined {
  const names = Object.keys(ruleSchema.shape);
  const given = new Map([...positional.map((value, at) => [names[at] ?? '', value] as const), ...named]);
  return given.size === positional.length + named.size ? Object.fromEntries(given) : undefined;
}
