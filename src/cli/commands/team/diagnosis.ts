import type { Mode } from '../../../features/teams/files/department-table.ts';
import { catalogue, catalogueId } from '../../../features/teams/files/departments.ts';
import type { Basics } from '../../../features/teams/files/pages/en.ts';
import { wholeTeam, type NewTeam } from '../../../features/teams/files/set-up.ts';
import { fold, splitList } from '../../../features/teams/files/spelling.ts';
import { planOfNewTeam } from '../../../features/teams/files/team-plan.ts';
import { outlineOf } from '../../../features/teams/outline.ts';
import type { Language } from '../../../text/preamble.ts';
import { translator } from '../../../text/words.ts';
import { table } from '../../print/table.ts';
import { modeIn, yesOrNo, type Interview } from './interview.ts';
import { words, type Words } from './words.ts';

type Proposal = [id: string, reason: keyof Words['reasons']][];

const specialists = ['research', 'planning', 'data', 'auto', 'content', 'growth'];
// Matches an answer that names software, so that the next question can be skipped. "A web app for recipes" matches, and
// "a report on app stores" does not.
const saysSoftware =
  /^(?:(?!(?:on|about|of|for) )\S+ ){0,3}(?:app|application|website|cli|software)(?:$|[.,]| (?:for|that|which|with) )|(?:应用|软件|网站|小程序)\u3002?$/i;

export const roleList = (text: string): string[] => splitList(text).flatMap((item) => item.split(/\s+/));

/** Interviews the person and proposes a team. Returns undefined if the person rejects the proposal. */
export async function diagnose(
  interview: Interview,
  language: Language,
  hasFoundation: boolean,
): Promise<NewTeam | undefined> {
  const say = words[language];
  const profile = await interview.ask(say.delivers, (line) => line || undefined);
  const mode = await interview.ask(say.mode, modeIn);
  let proposal = await propose(interview, language, profile);
  const basics: Basics = {};
  if (!hasFoundation) {
    interview.say(`\n${say.noFoundation}`);
    for (const [name, question] of Object.entries(say.basics))
      basics[name as keyof Basics] = await interview.ask(question, String);
  }

  for (;;) {
    const rows = proposal.map(([id, reason]) => {
      const { name, job } = catalogue.get(id)!;
      return `${table([[id, name[language], say.reasons[reason]]])}    ${job[language]}`;
    });
    interview.say(`\n${say.proposal(mode)}\n${rows.map((row) => `  ${row}`).join('\n')}`);
    interview.say(outlineText(proposal, mode, language));
    const answer = await interview.ask(
      say.confirm,
      (line) => yesOrNo(line) ?? (line ? wholeTeam(roleList(line)) : undefined),
    );
    if (answer === false) return undefined;
    if (answer === true) break;
    const reasons = new Map(proposal);
    proposal = answer.map(({ id }) => [id, reasons.get(id) ?? 'chosen']);
  }
  const roles = proposal.map(([id]) => id);
  return {
    roles,
    mode,
    language,
    profile,
    basics,
    allowWithoutFoundation: true,
    createMinimalFoundation: !hasFoundation,
  };
}

function outlineText(proposal: Proposal, mode: Mode, language: Language): string {
  const t = translator(language);
  const roles = proposal.map(([id]) => id);
  const { limits, gates } = outlineOf(planOfNewTeam(roles, mode, language), t);
  const part = (title: string, text: string): string => `\n${title}\n${text.replace(/^/gm, '  ')}`;
  return `${part(t('Write limits'), limits)}\n${part(t('Gates'), gates)}`;
}

async function propose(interview: Interview, language: Language, profile: string): Promise<Proposal> {
  const say = words[language];
  const isSoftware = saysSoftware.test(profile) || (await interview.ask(say.isSoftware, yesOrNo));
  const choices = specialists.map((id, index) => `  ${index + 1}. ${catalogue.get(id)!.name[language]}`);
  const shares = await interview.ask([say.shares, ...choices].join('\n'), pickedShares);
  const hasRisk = await interview.ask(say.hasRisk, yesOrNo);
  const hasBudget = await interview.ask(say.hasBudget, yesOrNo);
  const given = (holds: boolean, reason: keyof Words['reasons'], ...ids: string[]): Proposal =>
    holds ? ids.map((id) => [id, reason]) : [];
  return [
    ['lead', 'lead'],
    ...given(isSoftware, 'software', 'product', 'design', 'dev'),
    ...given(true, 'share', ...shares),
    ...given(!isSoftware && shares.length === 0, 'do', 'do'),
    isSoftware ? ['test', 'software'] : ['review', 'review'],
    ...given(hasRisk, 'security', 'security'),
    ...given(hasBudget, 'finance', 'finance'),
  ];
}

function pickedShares(line: string): string[] | undefined {
  if (yesOrNo(line) === false || fold(line) === 'none') return [];
  const picked = roleList(line).map((word) => specialists[Number(fold(word)) - 1] ?? catalogueId(word) ?? '');
  return picked.every((id) => specialists.includes(id)) ? [...new Set(picked)] : undefined;
}
