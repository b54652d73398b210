// Findings and their grades.
// A P0, P1 or P2 contradicts a pass, unless the text clearly says that there is no such finding, or that it is fixed.
import type { Passage } from '../files/passages.ts';
import type { Report } from '../files/report.ts';
import { isFixed, plain } from './signs.ts';

export interface Finding {
  text: string;
  /** Absent if the report gives it none. */
  grade?: number;
}

const grade = String.raw`(?<![a-z0-9])p[0-3](?![a-z0-9])`;
/** "P0/P1/P2" and "P0 to P2" are one mention. */
const mention = new RegExp(
  String.raw`${grade}(?:s\b)?(?:(?:[ ,/~、–—-]|\b(?:or|and|to|nor|through)\b|[或和及与到至]){1,6}${grade}){0,3}`,
  'g',
);
// Only neutral words may come between a negation and the grade that it negates: "No header row (P2)" is a finding.
const filler = String.raw`(?:[ :(]|\b(?:new|open|other|further|remaining|blocking|real|actual|more|findings?|issues?|problems?|defects?|bugs?|found|find|see|of|at|in|any|anything|an?|the|grade|graded|rated|level|severity|range|that|is|are|was|were|remains?|left|worth|reach(?:es|ed)?|ris(?:es?|ing)|rose|here|raised?|to|or|above|higher|worse|than|count)\b|发现|提出|见到?|存在|出现|任何|新增?的?|其[他它]|遗留|达到|构成|级别?|及?以上|的|问题|缺陷|均|都)`;
const deniedBefore = new RegExp(
  String.raw`(?:\b(?:no|not|none|nothing|zero|without|below|0)\b|n't|无|未|没有?|不|低于|0 ?个)${filler}{0,16}$`,
);
const deniedAfter = new RegExp(
  String.raw`^(?:${filler}|[|=×)—–-]){0,16}(?:none(?: found| open| remaining| left)?|nothing(?: found)?|nil|n/a|0|zero|暂?无|没有|未发现|零) ?[个项条]?\s*(?:$|[^\p{L}\p{N} ]|${grade})`,
  'u',
);
/** A passage that mentions more grades than this is not parsed, and counts as a P0. */
const mentionsRead = 50;
const counted = /^[ :|=×]*(?:[1-9]\d?|one|two|three|[一两二三])(?:[个条项]|\s*(?:$|[,.;|]))(?! ?p3)/;
const nextGraded = new RegExp(`[.;。,][^.;。,]{0,200}${grade}`);
const supposed =
  /(?:would (?:be|have been)|(?<=fixed, |resolved, )as (?:is|are) the|(?:若|如果)[^,。]{0,12}[就才]?[是算])[ an]{0,4}$/;
const nothingFound =
  /^\P{L}*(none|nothing|n\/a|nil)\b|\b(no|zero|0)( [\w-]+){0,3} (findings?|issues?|problems?|defects?|bugs?|concerns?|blockers?)\b|\ball (clear|good|fine)\b|^clean\b|[切均都]正常|\b(nothing|none) (to|found|else|new|open)|found no|(not|n't) find|^\P{L}*(暂?无|没有)(\P{L}|$)|(未|没有?)(发现|见)|(无|没有?).{0,6}(问题|缺陷|发现)/u;

/** The grades of the unfixed faults that a passage reports. */
function openGrades({ text, above, form }: Passage): number[] {
  if (form === 'header') return [];
  const said = plain(text);
  const mentions = [...said.matchAll(mention)];
  if (mentions.length > mentionsRead) return [0];
  return mentions.flatMap(({ 0: named, index }) => {
    const before = said.slice(Math.max(0, index - 80), index);
    const rest = said.slice(index + named.length, index + 2000);
    // In "no P0, P1: two" the count belongs to the last grade.
    if (counted.test(rest)) return Number(named.at(-1));
    if (deniedBefore.test(before) || deniedAfter.test(rest.slice(0, 80)) || supposed.test(before)) return [];
    // "P0 to P2" names the rule, and no finding.
    if (/^p0.*p2$/.test(named)) return [];
    // The text about a grade runs up to the next clause that has a grade.
    const end = rest.search(nextGraded);
    const after = end < 0 ? rest : rest.slice(0, end);
    if (isFixed(`${before.split(/[.;。,]\s?/).at(-1)}${named}${after}`, plain(above))) return [];
    return [...named.matchAll(/\d/g)].map(([digit]) => Number(digit));
  });
}

const hasGrade = (text: string): boolean => new RegExp(grade).test(plain(text));

/** Whether a passage is a P3, or the detail of one. */
export const isRemark = ({ text, above }: Passage): boolean =>
  [text, above].some((each) => /(?<![a-z0-9])p3(?![a-z0-9])/.test(plain(each)));

/** Every graded line, wherever it stands, and whatever is listed under Findings with no grade. */
export function findingsIn({ passages }: Report): Finding[] {
  const listed = passages.filter(({ part, form }) => part === 'findings' && !['header', 'heading'].includes(form));
  const isAccountedFor = ({ text, above }: Passage): boolean =>
    hasGrade(`${text} ${above}`) || nothingFound.test(plain(text)) || isFixed(plain(text), plain(above));
  const isExplained = listed.some(isAccountedFor);
  const ungraded = new Set(
    listed.filter(
      (each) => !isAccountedFor(each) && (!isExplained || (['item', 'row'].includes(each.form) && !each.above)),
    ),
  );
  return passages.flatMap((passage, at): Finding[] => {
    const grades = openGrades(passage);
    if (grades.length === 0) return ungraded.has(passage) ? [{ text: passage.text }] : [];
    // A grade may be alone on its line, as a heading above its findings or above "none".
    const next = passages[at + 1];
    const isAlone =
      plain(passage.text)
        .replace(mention, '')
        .replace(/\(.*\)|\P{L}/gu, '') === '';
    if (!isAlone || !next) return [{ text: passage.text, grade: Math.min(...grades) }];
    return deniedAfter.test(plain(next.text))
      ? []
      : [{ text: `${passage.text} ${next.text}`, grade: Math.min(...grades) }];
  });
}

export const blocksRelease = ({ grade = 3 }: Finding): boolean => grade <= 2;
