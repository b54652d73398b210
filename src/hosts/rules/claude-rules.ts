// The `permissions` of a Claude Code settings file.
import * as z from 'zod';
import { parseJson } from '../../settings/json-syntax.ts';
import type { Inexpressible, OwnRule, Pattern } from './own-rule.ts';

const list = z.array(z.string()).nullish();
const settingsSchema = z.object({ permissions: z.object({ allow: list, ask: list, deny: list }).nullish() }).optional();

/** Text that a shell takes as it stands: in single quotes, in double quotes, escaped, or plain. */
const literalPiece = /'([^']*)'|"([^"\\$`]*)"|\\(.)|([^\s'"\\$`;&|<>(){}[\]?~#]+|(?<=\S)[~#])|([ \t]+)/gy;
/** Claude Code saves the lines of an allowed loop as rules of their own, such as `Bash(done)`. */
const keyword = /^(!|if|then|elif|else|fi|for|select|while|until|do|done|case|esac|function|coproc)( |$)/;
const wildcard = /(?<!\\)\*/;

export function claudeRules(text: string): OwnRule[] {
  const { data, success } = settingsSchema.safeParse(parseJson(text, 'jsonc'));
  if (!success) throw new Error('permissions.allow, ask and deny must be lists of texts.');
  return (['allow', 'ask', 'deny'] as const).flatMap((decision) =>
    (data?.permissions?.[decision] ?? []).flatMap((rule): OwnRule[] => {
      const [, tool, content = ''] = /^(\w+)(?:\((.*)\))?$/s.exec(rule.trim()) ?? [];
      if (tool === 'Bash') return [{ text: rule, decision, commands: commandsOf(content) }];
      return decision !== 'allow' && ['Read', 'Edit', 'Write'].includes(tool ?? '') ? [{ text: rule, decision }] : [];
    }),
  );
}

function commandsOf(content: string): Pattern | Inexpressible {
  // Parentheses are escaped for the rule's own sake, not for the shell's.
  const rule = content.trim().replace(/\\([()])/g, '$1');
  const command = rule.replace(/[: ]\*$/, '');
  if (command === '' || command === '*') return { reason: 'it allows every command', start: '' };

  const start = (/^[\w ./:@%+=,-]*/.exec(command)?.[0] ?? '').replace(/ +/g, ' ');
  const pieces = command.match(/[\w./:@%+=,-]+/g) ?? [];
  const inexpressible = (reason: string): Inexpressible => ({ reason, start, pieces });
  if (wildcard.test(command)) return inexpressible('a pattern can have * only as its last word');
  const words = literalWords(command);
  if (!words || keyword.test(command)) return inexpressible('it is not one simple command of plain words');
  if (/^\w+=/.test(command)) return inexpressible('it sets a variable');
  return { words, isOpen: command !== rule };
}

/** Undefined if a shell would do more with the text than split it and take off quotes. */
function literalWords(text: string): string[] | undefined {
  const pieces = [...text.matchAll(literalPiece)];
  if (pieces.map(([whole]) => whole).join('') !== text) return undefined;
  const words: string[] = [];
  let isInWord = false;
  for (const [, single, double, escaped, plain, space] of pieces) {
    if (!space) words.push((isInWord ? words.pop()! : '') + (single ?? double ?? escaped ?? plain ?? ''));
    isInWord = !space;
  }
  return words.length > 0 ? words : undefined;
}
