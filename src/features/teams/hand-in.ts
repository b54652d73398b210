// Handles the report that an assignment hands in. An unclear report goes back to the seat once.
// If it is still unclear, the person decides.
import { gateTopics, type Topic } from '../../protocol/team.ts';
import type { Assignment, NodeRecord } from '../../store/teams.ts';
import { authorOf, doubtCard, questionCard, summaryOf } from './cards.ts';
import type { Change } from './change.ts';
import type { Report } from './files/report.ts';
import { vocabulary } from './files/spelling.ts';
import { stop, takeAudit, takeBlindReview, takeWork } from './outcome.ts';
import { judge, type Doubt, type Judgement } from './reading/judge.ts';
import { noteOwnWrites } from './running-baseline.ts';
import { canMove, move } from './states.ts';

const topicOf = vocabulary<(typeof gateTopics)[number]>({
  scope: '范围',
  publishing: ['publish', '发布', '对外发布'],
  cost: ['costs', '成本'],
  privacy: '隐私',
  dependency: ['dependencies', '依赖', '新依赖'],
  cloud: '云服务',
  retention: '数据留存',
  uncertain: '没把握',
  reversal: '推翻',
  conflict: '冲突',
});

/** The newest report that the assignment has written. */
export async function reportOf(change: Change, node: NodeRecord, turn: Assignment): Promise<Report | undefined> {
  const reports = await (await change.files()).folder.reportsOn(turn.department, node.node);
  return reports.find(({ digest }) => !turn.digests.includes(digest));
}

/**
 * Judges the assignment's report and moves the node.
 * `vouchedFor` is the digest of a report that the person has accepted despite its doubts.
 */
export async function readReport(
  change: Change,
  node: NodeRecord,
  turn: Assignment,
  vouchedFor?: string,
): Promise<void> {
  const { folder, words } = await change.files();
  const report = await reportOf(change, node, turn);
  if (!report) {
    const { reports } = (await folder.department(turn.department)).paths;
    const fault = words.t('There is no new report in {folder} whose related_task is {node}.', {
      folder: reports,
      node: node.node,
    });
    return questionReport(change, node, turn, { faults: [fault], doubts: [], decision: undefined });
  }

  const judgement = await judge(report, { node, turn, folder, words });
  const isClear = judgement.doubts.length + judgement.faults.length === 0;
  if (report.digest === vouchedFor) await accept(change, node, turn, report, { ...judgement, verdict: 'pass' });
  else if (judgement.isBlocked) stop(change, node, turn, `${summaryOf(report)} (${report.path})`);
  else if (isClear) await accept(change, node, turn, report, judgement);
  else return questionReport(change, node, turn, judgement, report);
  await writeLog(change, turn.department, `${node.node}: ${summaryOf(report)} (${report.path})`);
  const decision = judgement.decision ?? turn.decision;
  if (decision) await askPerson(change, node, decision, report);
}

/** Applies the person's answer at a `doubt` gate. A report that changed after its card was made is judged again. */
export async function settleDoubt(change: Change, node: NodeRecord, isApproved: boolean): Promise<void> {
  const { turn } = node.paused!;
  const { t } = (await change.files()).words;
  const report = turn.doubted?.path ?? '';
  move(node, 'resumed');
  if (!isApproved) {
    // Require rework. Otherwise the lead could have the same work audited again and again until an audit passed.
    if (canMove(node, 'sent_back')) move(node, 'sent_back');
    return void node.feedback.push(t('The person did not accept {report}.', { report }));
  }
  (node.remarks ??= []).push(t('You accepted this report, which was in doubt: {report}', { report }));
  await readReport(change, node, turn, turn.doubted?.digest);
}

const asText = ({ question, lines }: Doubt): string => [...lines.map((line) => `"${line}"`), question].join(' ');

async function questionReport(
  change: Change,
  node: NodeRecord,
  turn: Assignment,
  { faults, doubts, decision }: Pick<Judgement, 'faults' | 'doubts' | 'decision'>,
  report?: Report,
): Promise<void> {
  const { folder, words } = await change.files();
  const { department, purpose, asked_at, digests, session_id } = turn;
  if (turn.failure) return stop(change, node, turn, turn.failure);
  // A seat could clear a doubt just by deleting the line, so keep the line for the release card.
  const doubted = doubts.flatMap(({ lines }) =>
    lines.map((line) => words.t('{department} was asked about: {line}', { department: authorOf(turn, words.t), line })),
  );
  node.remarks = [...new Set([...(node.remarks ?? []), ...doubted])];

  if (turn.is_second) {
    const text = [...doubts.map(asText), ...faults].join('\n');
    // A node has one gate at a time, and a feasibility study runs while the design gate is open.
    if (!report || doubts.length === 0 || node.gate) return stop(change, node, turn, text, 'incomplete');
    stop(change, node, { ...turn, doubted: { path: report.path, digest: report.digest } }, text, 'gate');
    return void change.openGate('doubt', doubtCard(turn, report, { faults, doubts }, words.t), node);
  }
  const questions = doubts.map(asText);
  node.turn = {
    department,
    purpose,
    status: 'waiting',
    asked_at,
    digests,
    session_id,
    is_second: true,
    doubts: questions,
    decision,
  };
  if (purpose === 'blind_review') return;
  await folder.addToInbox(department, {
    kind: 'urgent',
    title: words.t('Correct your report on {node}', { node: node.node }),
    fields: [
      ['node', node.node],
      ['report', report?.path ?? ''],
      ['question', [...questions, ...faults]],
    ],
  });
}

async function accept(
  change: Change,
  node: NodeRecord,
  turn: Assignment,
  report: Report,
  judgement: Judgement,
): Promise<void> {
  const { folder } = await change.files();
  const { department, purpose } = turn;
  await folder.closeEntries(department, node.node);
  await folder.addToInbox('lead', {
    kind: 'report',
    title: node.title,
    fields: [
      ['node', node.node],
      ['from', department],
      ['summary', summaryOf(report)],
      ['report', report.path],
    ],
  });
  if (purpose === 'blind_review') return takeBlindReview(change, node, department, report, judgement);
  node.report = node.reports[department] = report.path;
  change.tell({ kind: 'reported', node, department, text: `${summaryOf(report)} (${report.path})`, isRoutine: true });
  if (purpose === 'audit') await takeAudit(change, node, department, report, judgement);
  else await takeWork(change, node, turn, report, judgement);
}

async function writeLog(change: Change, department: string, text: string): Promise<void> {
  const { folder } = await change.files();
  await folder.addToLog(department, text);
  await noteOwnWrites(change, [(await folder.department(department)).paths.log]);
}

/** Puts a report's `decision` to the person. If the node has an open gate, the question is added to its card. */
async function askPerson(change: Change, node: NodeRecord, decision: string, report: Report): Promise<void> {
  const { t } = (await change.files()).words;
  const named = decision.slice(0, 200).split(/[^\p{L}]+/u);
  const topic: Topic = named.map(topicOf).find(Boolean) ?? 'question';
  const card = questionCard(summaryOf(report), decision, t, report.path);
  if (node.gate) node.gate.card.judge = [node.gate.card.judge, card.judge].filter(Boolean).join(' ');
  else change.openGate(topic, card, node);
}
