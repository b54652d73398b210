// The `prefix_rule` calls of a Codex rules file.
import * as z from 'zod';
import type { OwnRule } from './own-rule.ts';
import { statementsIn, type Statement } from './starlark.ts';

const decisions = { allow: 'allow', prompt: 'ask', forbidden: 'deny' } as const;
const ruleSchema = z.object({
  /** A nested list holds the alternatives for one word. */
  pattern: z.array(z.union([z.string(), z.array(z.string()).min(1)])).min(1),
  decision: z.enum(['allow', 'prompt', 'forbidden']).default('allow'),
});
/** Codex's other functions, which allow and forbid no command. */
const otherCalls = ['host_executable', 'network_rule'];
const mostAlternatives = 200;

export function codexRules(text: string): OwnRule[] {
  return statementsIn(text).flatMap(rulesOf);
}

function rulesOf({ text, call }: Statement): OwnRule[] {
  if (call && otherCalls.includes(call.name)) return [];
  const [pattern, decision] = call?.positional ?? [];
  const given = call?.name === 'prefix_rule' && { pattern, decision, ...Object.fromEntries(call.named) };
  const { data } = ruleSchema.safeParse(given);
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
