// The `permissions` of a Claude Code settings file.
import * as z from 'zod';
import { parseJson } from '../../settings/json-syntax.ts';
import { parsePattern, type Pattern } from '../../settings/rule-pattern.ts';
import type { Inexpressible, OwnRule } from './own-rule.ts';

const list = z.array(z.string()).nullish();
const settingsSchema = z.object({ permissions: z.object({ allow: list, ask: list, deny: list }).nullish() }).optional();

/** Claude Code saves the lines of an allowed loop as rules of their own, such as `Bash(done)`. */
const keyword = /^(!|if|then|elif|else|fi|for|select|while|until|do|done|case|esac|function|coproc)( |$)/;
/** A seatmux pattern treats these characters literally, but a shell may not. */
const special = /[$`?[\]{}\n]/;
const wildcard = /(?<!\\)\*/;

export function claudeRules(text: string): OwnRule[] {
  const { data, success } = settingsSchema.safeParse(parseJson(text, 'jsonc'));
  if (!success) throw new Error('permissions.allow, ask and deny must be lists of strings.');
  return (['allow', 'ask', 'deny'] as const).flatMap((decision) =>
    (data?.permissions?.[decision] ?? []).flatMap((rule): OwnRule[] => {
      const [, tool, content = ''] = /^(\w+)(?:\((.*)\))?$/s.exec(rule.trim()) ?? [];
      if (tool === 'Bash') return [{ text: rule, decision, commands: commandsOf(content) }];
      return decision !== 'allow' && ['Read', 'Edit', 'Write'].includes(tool ?? '') ? [{ text: rule, decision }] : [];
    }),
  );
}

function commandsOf(content: string): Pattern | Inexpressible {
  // These backslashes belong to the rule's syntax, and not to the shell command.
  const rule = content.trim().replace(/\\([()])/g, '$1');
  const command = rule.replace(/[: ]\*$/, '');
  if (command === '' || command === '*') return { reason: 'it allows every command', start: '' };

  const start = (/^[\w ./:@%+=,-]*/.exec(command)?.[0] ?? '').replace(/ +/g, ' ');
  const pieces = command.match(/[\w./:@%+=,-]+/g) ?? [];
  const inexpressible = (reason: string): Inexpressible => ({ reason, start, pieces });
  if (wildcard.test(command)) return inexpressible('a pattern can have * only as its last word');
  if (/^\w+=/.test(command)) return inexpressible('it sets a variable');
  const parsed = parsePattern(command);
  if (typeof parsed === 'string' || special.test(command) || keyword.test(command))
    return inexpressible('it is not one simple command of plain words');
  return { words: parsed.words, isOpen: command !== rule };
}
