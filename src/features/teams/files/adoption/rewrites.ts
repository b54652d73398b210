// Takes agent-team's rules out of the pages that also hold the team's own content.
import { readInbox } from '../inbox.ts';
import type { Side } from '../limit-entry.ts';
import { linesOf } from '../markdown.ts';
import { isAboutJob, proseSideOf } from '../role-file.ts';
import { splitHeading, typedLines } from '../typed-lines.ts';

/**
 * Whether a text has agent-team's rules: it sends reports to the lead's inbox, or uses agent-team's reading scripts.
 */
export const contradicts = (text: string): boolean =>
  /agent_team_(read|research)|读取路由器|四件套|(写入|写进|写回|回)统筹部收件箱|统筹部收件箱回报/.test(text);

interface Section {
  /** Undefined above the first level-two heading. */
  title?: string;
  heading: string;
  body: string;
}

function sectionsIn(text: string): Section[] {
  const sections: Section[] = [{ heading: '', body: '' }];
  for (const { typed, shown, isCode } of typedLines(text)) {
    const heading = isCode ? undefined : splitHeading(shown);
    const isNew =
      heading && (heading.level === 2 || proseSideOf(heading.text) || (heading.level === 1 && sections.length > 1));
    if (isNew) sections.push({ title: heading.text, heading: typed, body: '' });
    else sections.at(-1)!.body += typed;
  }
  return sections;
}

/** Removes the sections that have agent-team's rules. A section that states a job or a limit, or has a table, stays. */
export function withoutOldRules(text: string): string {
  const stays = ({ title, heading, body }: Section): boolean =>
    title === undefined ||
    (isAboutJob(title) ?? proseSideOf(title)) !== undefined ||
    /^[^\n|\uff5c]{0,8}[|\uff5c]/m.test(body) ||
    !(contradicts(heading + body) || title === '统筹部读取边界');
  return sectionsIn(text)
    .filter(stays)
    .map(({ heading, body }) => heading + body)
    .join('');
}

/** The prose under agent-team's headings for write limits. A side is absent if the role file has no such section. */
export function proseLimitsIn(text: string): Partial<Record<Side, string>> {
  const prose: Partial<Record<Side, string>> = {};
  for (const { title = '', body } of sectionsIn(text)) {
    const side = proseSideOf(title);
    const shown = typedLines(body).map((line) => line.shown);
    if (side) prose[side] = (prose[side] ?? '') + shown.join('');
  }
  return prose;
}

/** Drops the instructions that are quoted above the first entry, and the forms in comments. Entries stay. */
export function withoutOldForms(text: string, isForeign: boolean): string {
  const lines = linesOf(text);
  const top = lines.splice(0, (readInbox(text)[0]?.line ?? Infinity) - 1);
  const isQuoted = (line: string): boolean => line.startsWith('>');
  const kept = contradicts(top.filter(isQuoted).join('')) ? top.filter((line) => !isQuoted(line)) : top;
  const isForm = (comment: string): boolean =>
    comment.includes('-->') && /^## \[回报\]/m.test(comment) && (isForeign || contradicts(comment));
  return [...kept, ...lines]
    .join('')
    .replace(/^<!--[^]*?(?:-->\s*|(?![^]))/gm, (found) => (isForm(found) ? '' : found));
}
