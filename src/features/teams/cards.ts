// What the person is shown: result, what to judge, advice, risk, next step.
import type { Card } from '../../protocol/team.ts';
import type { NodeRecord } from '../../store/teams.ts';
import type { Translate } from '../../text/words.ts';
import type { Report } from './files/report.ts';
import { isNothing, itemsOf, textOf } from './report-check.ts';

export const summaryOf = (report: Report): string =>
  report.frontMatter.summary || textOf(report, 'verification') || report.path;

const unlessNothing = (text: string): string | undefined => (isNothing(text) ? undefined : text);

export function designCard(report: Report, preview: string, t: Translate): Card {
  return {
    result: summaryOf(report),
    judge: t('The look alone. Agreeing to the feature is not agreeing to this.'),
    advice: t('Open the preview before you decide.'),
    risk: unlessNothing(textOf(report, 'fallback_reason')) ?? unlessNothing(textOf(report, 'not_verified')),
    next_step: t('If you approve, it is built to this preview. If not, say what to change.'),
    preview,
    report: report.path,
  };
}

export function experienceIn(report: Report): Card['experience'] {
  const entry_point = textOf(report, 'entry_point');
  const start_command = unlessNothing(
    textOf(report, 'start_command')
      .replace(/^`+(\w+\n)?|(?<!`)`+$/g, '')
      .trim(),
  );
  return entry_point
    ? {
        entry_point,
        start_command,
        watch: itemsOf(report, 'watch').slice(0, 2),
        try: itemsOf(report, 'try').slice(0, 4),
      }
    : undefined;
}

export function experienceCard(node: NodeRecord, result: string, t: Translate, report?: Report): Card {
  const departures = report && unlessNothing(textOf(report, 'departures'));
  const risks = [
    departures && `${t('Departures from the preview:')} ${departures}`,
    report && unlessNothing(textOf(report, 'not_verified')),
  ];
  return {
    result,
    judge: t('Whether it feels right when you use it.'),
    advice: t('Try it, then approve, or reject and say what is wrong.'),
    risk: risks.filter(Boolean).join('\n') || undefined,
    next_step: t('It is tested only after your OK.'),
    experience: node.experience ?? { entry_point: node.acceptance_exit, watch: [node.title], try: node.failure_paths },
    preview: node.preview,
    report: report?.path,
  };
}

export function failureCard(result: string, report: string, failure: NonNullable<Card['failure']>, t: Translate): Card {
  const asks = failure.trade_off !== undefined;
  return {
    result,
    judge: asks ? t('Whether the fix may trade this away: {what}', { what: failure.trade_off ?? '' }) : undefined,
    next_step: t(
      asks
        ? 'If you approve, it is fixed that way. If not, say how.'
        : 'It goes back to its producer, and then passes experience and test again.',
    ),
    failure,
    report,
  };
}

export function questionCard(result: string, topic: string, t: Translate, report?: string): Card {
  return {
    result,
    judge: t('This is yours to decide: {topic}.', { topic }),
    next_step: t('The node waits for your answer.'),
    report,
  };
}
