// What the person is shown: result, what to judge, advice, risk, next step.
import type { Card } from '../../protocol/team.ts';
import type { Assignment, NodeRecord } from '../../store/teams.ts';
import type { Translate } from '../../text/words.ts';
import { itemsIn, textIn, type Report } from './files/report.ts';
import { isNone } from './reading/fields.ts';
import type { Judgement } from './reading/judge.ts';

const itemsShown = 8;

export const summaryOf = (report: Report): string =>
  report.frontMatter.summary || textIn(report, 'verification') || report.path;

export const unlessNone = (text: string): string | undefined => (isNone(text) ? undefined : text);

export function designCard(report: Report, preview: string, t: Translate): Card {
  return {
    result: summaryOf(report),
    judge: t('Only the look. Approving the feature did not approve its look.'),
    advice: t('Open the preview before you decide.'),
    risk: unlessNone(textIn(report, 'fallback_reason')) ?? unlessNone(textIn(report, 'not_verified')),
    next_step: t('If you approve, the interface is built to match this preview. If not, say what to change.'),
    preview,
    report: report.path,
  };
}

export function experienceIn(report: Report): Card['experience'] {
  const entry_point = textIn(report, 'entry_point');
  const start_command = unlessNone(
    textIn(report, 'start_command')
      .replace(/^`+(\w+\n)?|(?<!`)`+$/g, '')
      .trim(),
  );
  return entry_point
    ? {
        entry_point,
        start_command,
        watch: itemsIn(report, 'watch').slice(0, itemsShown),
        try: itemsIn(report, 'try').slice(0, itemsShown),
      }
    : undefined;
}

export function experienceCard(node: NodeRecord, result: string, t: Translate, report?: Report): Card {
  const departures = report && unlessNone(textIn(report, 'departures'));
  const risks = [
    departures && `${t('Departures from the preview:')} ${departures}`,
    report && unlessNone(textIn(report, 'not_verified')),
  ];
  return {
    result,
    judge: t('Whether it feels right when you use it.'),
    advice: t('Try it, then approve, or reject and say what is wrong.'),
    risk: risks.filter(Boolean).join('\n') || undefined,
    next_step: t('Testing starts only after your OK.'),
    experience: node.experience ?? { entry_point: node.acceptance_exit, watch: [node.title], try: node.failure_paths },
    preview: node.preview,
    report: report?.path,
  };
}

export function failureCard(result: string, report: string, failure: NonNullable<Card['failure']>, t: Translate): Card {
  const asks = failure.trade_off !== undefined;
  return {
    result,
    judge: asks
      ? t('Whether to accept this trade-off for the fix: {what}', { what: failure.trade_off ?? '' })
      : undefined,
    next_step: t(
      asks
        ? 'If you approve, it is fixed that way. If not, say how.'
        : 'The node goes back to its producer, and must then pass your trial and the test again.',
    ),
    failure,
    report,
  };
}

export function questionCard(result: string, topic: string, t: Translate, report?: string): Card {
  return {
    result,
    judge: t('This is yours to decide: {topic}', { topic }),
    next_step: t('The node waits for your answer.'),
    report,
  };
}

export const authorOf = ({ department, purpose }: Assignment, t: Translate): string =>
  purpose === 'blind_review' ? t('blind review') : department;

/** The card for a report that is still unclear after it was sent back. The card's `risk` quotes the lines in doubt. */
export function doubtCard(
  turn: Assignment,
  report: Report,
  { doubts, faults }: Pick<Judgement, 'doubts' | 'faults'>,
  t: Translate,
): Card {
  const isAudit = turn.purpose === 'audit' || turn.purpose === 'blind_review';
  const asked = doubts.flatMap(({ lines, question }) => [
    ...lines.map((line) => `"${line}"`),
    t('The seat was asked: {question}', { question }),
  ]);
  return {
    result: t('The report of {department} is still unclear, after it was sent back once.', {
      department: authorOf(turn, t),
    }),
    judge: t(isAudit ? 'Whether to accept the report as a pass.' : 'Whether to accept the work as done.'),
    risk: [...asked, ...faults].join('\n'),
    next_step: t('If you approve, the node goes on. If not, it goes back for rework, with your reason.'),
    report: report.path,
  };
}
