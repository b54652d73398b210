// What follows a report that has been accepted, or an assignment that has stopped.
import type { NodeRecord, Assignment } from '../../store/teams.ts';
import { abridged } from '../../text/bytes.ts';
import { builders, isTested, qualityAudits } from './audits.ts';
import { designCard, experienceCard, experienceIn, failureCard, summaryOf, unlessNone } from './cards.ts';
import type { Change } from './change.ts';
import { hashesOf } from './checkout.ts';
import { itemsIn, textIn, type Report } from './files/report.ts';
import { isRisky } from './nodes.ts';
import { layersOf, previewIn, untestedInterface } from './reading/evidence.ts';
import { blocksRelease } from './reading/grades.ts';
import type { Judgement } from './reading/judge.ts';
import { move, pause } from './states.ts';
import { assign } from './tasking.ts';
import type { Words } from './words.ts';

/** Blocks the node and notifies the lead. With the kind `gate`, the gate that the caller opens is the notice. */
export function stop(
  change: Change,
  node: NodeRecord,
  turn: Assignment,
  text: string,
  kind: 'blocked' | 'incomplete' | 'gate' = 'blocked',
): void {
  pause(node, 'stopped', turn);
  node.turn = undefined;
  node.cause = abridged(text, 600);
  if (kind !== 'gate') change.tell({ kind, node, department: turn.department, text });
}

const omissions = ({ omitted }: Judgement, { t, title }: Words): string[] =>
  omitted.length > 0 ? [t('its report leaves out: {parts}', { parts: omitted.map(title).join(', ') })] : [];

export async function takeWork(
  change: Change,
  node: NodeRecord,
  turn: Assignment,
  report: Report,
  judgement: Judgement,
): Promise<void> {
  const { folder, words } = await change.files();
  const { department, purpose } = turn;
  if (purpose === 'feasibility') return;
  node.feedback = [];
  node.remarks = [
    ...(node.remarks ?? []).filter((remark) => !remark.startsWith(`${department}: `)),
    ...omissions(judgement, words).map((text) => `${department}: ${text}`),
  ];
  // Outside git, only the report can say which files are the node's.
  if (!turn.baseline) {
    const outputs = await Promise.all(itemsIn(report, 'outputs').map((item) => folder.existing(item)));
    node.files = [...new Set([...node.files, ...outputs.filter((path) => path !== undefined)])];
  }
  const hasInterface = node.marks.includes('interface');
  if (purpose === 'design' && hasInterface) {
    node.preview = await previewIn(report, folder);
    // The person may have accepted a report that has no preview.
    if (!node.preview) return stop(change, node, turn, judgement.faults.join('\n'), 'incomplete');
    node.producer ??= department;
    move(node, 'designed');
    return void change.openGate('design', designCard(report, node.preview, words.t), node);
  }
  if (builders.includes(department) || !builders.includes(node.producer ?? '')) node.producer = department;
  if (hasInterface && !node.look_confirmed) return;
  if (!node.marks.includes('runnable')) return move(node, 'finished');
  const experience = experienceIn(report);
  if (!experience) return;
  node.experience = experience;
  move(node, 'built');
  change.openGate('experience', experienceCard(node, summaryOf(report), words.t, report), node);
}

export async function takeAudit(
  change: Change,
  node: NodeRecord,
  department: string,
  report: Report,
  judgement: Judgement,
): Promise<void> {
  const { folder, words } = await change.files();
  const { record } = change;
  const { findings } = judgement;
  const hasFailed = judgement.verdict === 'fail';
  const isQuality = qualityAudits.includes(department);
  if (isQuality) record.clean_audits = hasFailed || findings.length > 0 ? 0 : record.clean_audits + 1;
  // Finance warns, and never blocks.
  if (hasFailed && department !== 'finance') return fail(change, node, summaryOf(report), report, judgement);
  const uncovered = (['not_verified', 'layers_not_covered'] as const).flatMap(
    (part) => unlessNone(textIn(report, part)) ?? [],
  );
  const remarks = [
    ...(hasFailed ? [summaryOf(report)] : []),
    ...findings.map(({ text }) => text),
    ...[...uncovered, ...untestedInterface(report)].map((what) => words.t('not covered: {what}', { what })),
    ...omissions(judgement, words),
  ];
  node.audits = [
    ...node.audits.filter((audit) => audit.department !== department),
    { department, report: report.path, remarks },
  ];
  node.seen = await hashesOf(folder.root, node.files);
  if (await isTested(change, node)) move(node, 'passed');
  if (!isQuality || node.blind_review === 'done') return;

  const layers = layersOf(report);
  const triggers = {
    'it was asked for':
      node.blind_review === 'due' || /^\W*(yes|triggered|是|已触发)/i.test(textIn(report, 'blind_review')),
    'it is marked high-risk': isRisky(node),
    'it crosses from engine to interface': layers.includes('engine') && layers.includes('interface'),
    'several audits in a row were clean': record.clean_audits >= (await folder.settings()).blindReviewAfter,
  };
  const [trigger] = Object.entries(triggers).find(([, isMet]) => isMet) ?? [];
  if (!trigger) return;
  record.clean_audits = 0;
  node.blind_review = 'due';
  await assign(change, node, {
    department: await folder.department(department),
    purpose: 'blind_review',
    brief: node.brief,
  });
  change.tell({ kind: 'notice', node, text: `A blind review follows, as ${trigger}.`, isRoutine: true });
}

export async function takeBlindReview(
  change: Change,
  node: NodeRecord,
  department: string,
  report: Report,
  judgement: Judgement,
): Promise<void> {
  const { t } = (await change.files()).words;
  const { findings, verdict } = judgement;
  const text = t('The blind review has {count} finding.|The blind review has {count} findings.', {
    count: findings.length,
  });
  change.tell({ kind: 'reported', node, department, text: `${text} (${report.path})`, isRoutine: true });
  if (verdict === 'fail') return fail(change, node, text, report, judgement);
  node.blind_review = 'done';
  node.audits.push({ department: t('blind review'), report: report.path, remarks: findings.map(({ text }) => text) });
  if (await isTested(change, node)) move(node, 'passed');
}

async function fail(
  change: Change,
  node: NodeRecord,
  result: string,
  report: Report,
  { findings }: Judgement,
): Promise<void> {
  const { t } = (await change.files()).words;
  const blocking = findings.filter(blocksRelease).map(({ text }) => text);
  const failure = {
    impact: textIn(report, 'impact') || blocking.join('\n') || t('See its report.'),
    cause: textIn(report, 'cause') || t('See its report.'),
    trade_off: unlessNone(textIn(report, 'trade_off')),
  };
  move(node, 'failed');
  node.feedback.push(t('The audit failed. Its findings are in {report}.', { report: report.path }));
  const card = failureCard(result, report.path, failure, t);
  if (failure.trade_off) change.openGate('trade_off', card, node);
  else change.tell({ kind: 'notice', node, text: 'The test failed.', card: change.post(node, card) });
}
