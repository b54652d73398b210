// Finds signs that a passage contradicts `status: done`, `verdict: pass` or `decision: none`. A sign only raises a
// question, so the patterns are broad: a false alarm costs one more turn, and never changes a result.
import type { Passage } from '../files/passages.ts';
import * as words from './lexicon.ts';

const signs = ['asks', 'objection', 'fault', 'unfinished', 'unseen', 'untried'] as const;
export type Sign = (typeof signs)[number];

/** Some parts are there to say what was not checked, or what might go wrong. */
const allowedIn: Partial<Record<NonNullable<Passage['part']>, Sign[]>> = {
  not_verified: ['unseen', 'untried'],
  layers_verified: ['fault', 'unseen', 'untried'],
  layers_not_covered: ['unseen', 'untried'],
  blind_review: ['untried'],
  fallback_reason: ['fault', 'unseen', 'untried'],
  mistakes_check: ['fault', 'unseen', 'untried'],
  watch: ['objection', 'fault', 'unseen', 'untried'],
  try: ['objection', 'fault', 'unseen', 'untried'],
};

const failedRun =
  /(?<![\d.])[1-9]\d* (?:tests? )?(?:failed|failing|failures?|errors?)\b|\bfail(?:ed|ures?)?:? +[1-9]|^\s*(?:fail|not ok)\b|[✗✘✖]/;
const passedOutOf =
  /(?<![\d/])(\d{1,6}) ?(?:\/|of|out of) ?(\d{1,6}) ?(?:[个条项]|tests? |测试|用例){0,2}(?:pass|green|通过)/g;
const countsNone = /^[ :=|]{0,3}(?:数|项|用例)?[ :=|为]{0,3}(?:0(?!\.?\d)|(?:none|no|无)(?!\s*\p{L}))/u;
const condition = /^\P{L}*(?:(?:if|when|on|in case)\b|如果|若|当)|时\P{L}*$/u;
const sentenceEnd = /[.!?;](?:\s|$)|[。;!?]/;
/** How far from a sign to look for words that excuse it, in characters. */
const reach = 200;
const quotation = /"[^"]{1,200}"|\u201c[^\u201d]{1,200}\u201d|\u300c[^\u300d]{1,200}\u300d/g;

/** Lower-cases the text, normalises full-width forms, and removes emphasis and backticks. */
export const plain = (text: string): string =>
  text
    .normalize('NFKC')
    .toLowerCase()
    .replaceAll('\u2019', "'")
    .replace(/\*+|\b_+|_+\b|`/g, '');

/** Whether a remark takes back the value before it: "pass, if …", "done / blocked", "done (tests fail)". */
export function isQualified(remark: string): boolean {
  // "Only one P3" is no reservation.
  const said = plain(remark).replace(/(?:only|仅|只)[^,.;。]{0,20}p3|p3[^,.;。]{0,20}only/g, '');
  const isChoice = /^\P{L}*?(?:[/|]|or\b|或)/u.test(said);
  return isChoice || words.reservation.test(said) || signsIn({ text: remark, form: 'text', above: '' }).length > 0;
}

/** Whether a text says that something is fixed, or is nested under a line (`above`) that says so. */
export function isFixed(text: string, above: string): boolean {
  const isHistory = words.past.test(`${above} ${text}`);
  const at = (each: string): number => Math.max(each.search(words.fixed), isHistory ? each.search(words.over) : -1);
  // Words just before the match can cancel it too: "not fixed", "only fixed for …".
  const says = (each: string): boolean => at(each) >= 0 && !words.notYet.test(each.slice(Math.max(0, at(each) - 20)));
  return says(text) || (says(above) && !words.notYet.test(text));
}

/** Whether a statement about a layer or the exit says that it was not tested. */
export function isWithheld(text: string): boolean {
  // A negation near its start, or a "no", a dash or an empty box in place of a result.
  const refusal =
    /^[^,.;。]{0,30}(?:\bnot\b|n't|未|没(?!有?问题))|^\P{L}*(?:no|nope|否)(?![a-z])|[:|(\u2014-] ?(?:no|none|false|否|无|[\u2014-]) ?(?:$|[,.;|)。])|\[ \]|❌|✗|\bnever\b/u;
  return [refusal, words.unseen, words.untried, words.secondHand, words.reservation].some((pattern) =>
    pattern.test(text),
  );
}

/** The signs in a passage. A sign is ignored if it is negated, has a count of zero, is in the past, or was expected. */
export function signsIn({ text, part, form, above }: Passage): Sign[] {
  const lead = plain(above);
  if (form === 'header') return [];
  if (form === 'code') return failedRun.test(plain(text)) && !words.past.test(lead) ? ['fault'] : [];
  // Ignore quoted text, which is an on-screen message or a name.
  const said = plain(text.replace(quotation, '""')).replace(words.terms, '');
  const allowed = (part && allowedIn[part]) ?? [];
  if (said.startsWith('[ ]') && !allowed.includes('untried')) return ['unfinished'];
  if ([...said.matchAll(passedOutOf)].some(([, passed, all]) => Number(passed) < Number(all)) && !isFixed(said, lead))
    return ['fault'];
  const clauses = clausesOf(said);
  return signs.filter((sign) => !allowed.includes(sign) && clauses.some((clause) => hasSign(sign, clause, lead)));
}

interface Clause {
  text: string;
  /** The text before it, as far back as the start of its sentence. */
  before: string;
  /** The text after it, in its sentence and beyond. */
  after: string;
}

function clausesOf(said: string): Clause[] {
  const breaks =
    /[.!?;](?:\s|$)|(?<!overall):|[。;!?,|()\u2014\u2192]|->| - |\b(?:but|however|so|because|and(?= (?:the|it|\d)))\b|但|不过|$/g;
  let start = 0;
  return [...said.matchAll(breaks)].map(({ 0: mark, index }) => {
    const before = said
      .slice(Math.max(0, start - reach), start)
      .split(sentenceEnd)
      .at(-1)!;
    const clause = { text: said.slice(start, index), before, after: said.slice(index, index + reach) };
    start = index + mark.length;
    return clause;
  });
}

function hasSign(sign: Sign, { text, before, after }: Clause, above: string): boolean {
  const found = words[sign].exec(text);
  if (!found || words.negating.test(text.slice(Math.max(0, found.index - 80), found.index))) return false;
  if (countsNone.test(text.slice(found.index + found[0].length) + after)) return false;
  const rest = after.split(sentenceEnd)[0]!;
  const isHistory = words.past.test(`${above} ${before}${text}`) && !words.notYet.test(before.slice(-12) + text);
  if (isHistory || isFixed(text + after, above)) return false;
  if (sign === 'fault' && rest !== '' && condition.test(text)) return false;
  return !((sign === 'fault' || sign === 'unfinished') && words.expected.test(before + text + rest));
}
