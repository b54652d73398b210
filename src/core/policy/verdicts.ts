// The policy's own answers. A denial's reason goes to the model, so it says what to do instead.
import { abridged } from '../../text/bytes.ts';
import type { Part, Verdict } from './scope.ts';

export const readTaskRule = 'read-only task';

export function allowedBy(rule: string): Verdict {
  return { answer: { decision: 'allow' }, rule };
}

export function deniedByRule(part: Part): Verdict {
  const reason = `The person's settings forbid \`${abridged(part.text, 200)}\` (${part.rule}). Do not try it another way; say in your answer that it was left undone.`;
  return { answer: { decision: 'deny', reason }, rule: part.rule, parts: [part] };
}

export function deniedToReader(parts: Part[]): Verdict {
  const refused = parts.find(({ decision }) => decision !== 'allow');
  const reason = [
    `This task is read-only, so \`${abridged(refused?.text ?? '', 200)}\` was not run.`,
    'You may run commands that only read inside your folder, with their common options, alone or joined by |, && or ;:',
    "ls, cat, head, tail, wc, nl, sort, rg, grep, find, sed -n '1,80p', and git status, diff, log, show, blame, grep, ls-files, rev-parse and merge-base.",
    'Write every word out: no variables, substitutions, loops or redirects into files.',
  ].join(' ');
  const denied = parts.map((part): Part => (part.decision === 'ask' ? { ...part, decision: 'deny' } : part));
  return { answer: { decision: 'deny', reason }, rule: readTaskRule, parts: denied };
}
