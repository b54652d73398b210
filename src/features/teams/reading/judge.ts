// Judges a report. Only its fields decide what follows. Its prose can do no more than put a field in doubt.
import { abridged } from '../../../text/bytes.ts';
import type { Verdict } from '../../../text/verdict.ts';
import { qualityAudits } from '../audits.ts';
import type { PartName } from '../files/part-names.ts';
import type { Passage } from '../files/passages.ts';
import { textIn, type Report } from '../files/report.ts';
import { checkParts, layersOf, untestedInterface, type Setting } from './evidence.ts';
import { decisionIn, isNone, statusesIn, verdictsIn, type Statement } from './fields.ts';
import { blocksRelease, findingsIn, isRemark, type Finding } from './grades.ts';
import { isWithheld, plain, signsIn, type Sign } from './signs.ts';

/** The exact question for the seat, and the lines that raised it. */
export interface Doubt {
  question: string;
  lines: string[];
}

export interface Judgement {
  isBlocked: boolean;
  /** The verdict of an audit or a blind review, if the report states it clearly. */
  verdict?: Verdict;
  /** What the person is asked to decide. */
  decision?: string;
  findings: Finding[];
  doubts: Doubt[];
  /** What the report lacks, and must add. */
  faults: string[];
  omitted: PartName[];
}

const linesShown = 5;
const lineLength = 240;

export async function judge(report: Report, setting: Setting): Promise<Judgement> {
  const { turn, words } = setting;
  const { t } = words;
  const judgement: Judgement = { isBlocked: false, findings: [], doubts: [], faults: [], omitted: [] };
  if (report.fault) return { ...judgement, faults: [report.fault] };
  const isBlind = turn.purpose === 'blind_review';
  const isAudit = isBlind || turn.purpose === 'audit';
  const doubt = (question: string, lines: string[]): void =>
    void judgement.doubts.push({
      question,
      lines: [...new Set(lines)].slice(0, linesShown).map((line) => abridged(line, lineLength)),
    });

  const statuses = statusesIn(report, isAudit);
  const verdicts = isAudit ? verdictsIn(report) : [];
  const decision = decisionIn(report);
  judgement.decision = decision || undefined;
  judgement.verdict = agreed(verdicts);
  judgement.findings = isAudit ? findingsIn(report) : [];
  const hasFailed = judgement.verdict === 'fail';
  // An audit that found a fault often reports `blocked` because of that fault. Treat it as a fail instead.
  if (!isBlind && statuses[0]?.value === 'blocked' && !(hasFailed && judgement.findings.some(blocksRelease)))
    return { ...judgement, isBlocked: true };

  if (turn.closing_status)
    statuses.push({ line: t('Its answer ended with: {status}', { status: turn.closing_status }) });
  const isDone = agreed(statuses) === 'done' || (isBlind && statuses.length === 0);
  if (!isDone && !hasFailed)
    doubt(
      isBlind
        ? t('Did you finish the review? If not, say what stopped you, and give no verdict.')
        : t('Is it finished? Give `status: done` if all of it is, and `status: blocked` if not.'),
      linesOf(statuses),
    );
  if (isAudit && !judgement.verdict)
    doubt(t('Does the work pass? Give `verdict: pass` or `verdict: fail`, and no other words.'), linesOf(verdicts));
  // The older report format, recognised by its log receipt, did not require a decision.
  if (decision === undefined && !isBlind && !hasFailed && !report.parts.log_receipt)
    doubt(t('Must the person decide anything? Give `decision: none`, or say there what.'), []);

  if (!hasFailed) doubtProse(report, setting, judgement, doubt);
  else if (judgement.findings.length === 0 && isNone(textIn(report, 'impact')))
    doubt(t('The verdict is fail, and no finding is graded. What fails?'), linesOf(verdicts));
  return { ...judgement, ...(await checkParts(report, setting, hasFailed)) };
}

/** A field has a value only if every statement of it gives the same one. */
function agreed<Value>(statements: Statement<Value>[]): Value | undefined {
  const values = new Set(statements.map(({ value }) => value));
  return values.size === 1 ? [...values][0] : undefined;
}

const linesOf = (statements: Statement<unknown>[]): string[] => statements.map(({ line }) => line);

/** Looks for prose that contradicts `status: done`, `verdict: pass` or `decision: none`. */
function doubtProse(
  report: Report,
  { node, turn: { purpose, department }, words: { t, title } }: Setting,
  { findings, decision }: Judgement,
  doubt: (question: string, lines: string[]) => void,
): void {
  const ask = (question: string, lines: string[]): void => (lines.length > 0 ? doubt(question, lines) : undefined);
  const quoted = (part: PartName): string[] => (report.parts[part] ? [`${title(part)}: ${textIn(report, part)}`] : []);
  // Finance only warns, and a feasibility study is meant to describe problems.
  if (department === 'finance' || purpose === 'feasibility') return;
  const isAudit = purpose === 'audit' || purpose === 'blind_review';
  const found = report.passages.map((passage) => ({ passage, signs: signsIn(passage) }));
  const counts = (sign: Sign, passage: Passage): boolean =>
    !(purpose === 'blind_review' && sign === 'untried') && !(isAudit && isRemark(passage) && sign !== 'objection');
  const withSign = (isWanted: (sign: Sign) => boolean): string[] =>
    found.flatMap(({ passage, signs }) =>
      signs.some((sign) => isWanted(sign) && counts(sign, passage)) ? passage.text : [],
    );

  if (!decision)
    ask(
      t('Does this wait for the person? If so, name it under `decision`. If not, reword it.'),
      withSign((sign) => sign === 'asks'),
    );
  const troubles = withSign((sign) => sign !== 'asks');
  if (!isAudit)
    return ask(
      t('Is this still so? If it is, finish the work or give `status: blocked`. If not, reword it.'),
      troubles,
    );

  const texts = (wanted: (finding: Finding) => boolean): string[] => findings.filter(wanted).map(({ text }) => text);
  const against = [...texts(blocksRelease), ...troubles];
  if (purpose === 'audit' && qualityAudits.includes(department)) {
    if (isWithheld(plain(textIn(report, 'exit_reached')))) against.push(...quoted('exit_reached'));
    const { marks } = node;
    const hasInterface =
      marks.includes('interface') || (marks.includes('runnable') && untestedInterface(report).length > 0);
    if (hasInterface && !layersOf(report).some((layer) => ['interface', 'packaged'].includes(layer)))
      ask(
        t('Did you test the interface? Work that users see cannot pass on lower layers alone.'),
        quoted('layers_verified'),
      );
  }
  ask(
    t(
      'Is this still so? An open P0 to P2 is a fail, and work that you could not check cannot pass. If it is not so, reword it.',
    ),
    against,
  );
  ask(
    t('What is the grade of each, from P0 to P3?'),
    texts(({ grade, text }) => grade === undefined && !against.includes(text)),
  );
}
