// What follows an assignment that ended within its write limits.
import { gateTopics } from '../../protocol/team.ts';
import type { NodeRecord, Assignment } from '../../store/teams.ts';
import { abridged } from '../../text/bytes.ts';
import { designCard, experienceCard, experienceIn, failureCard, questionCard, summaryOf } from './cards.ts';
import type { Change } from './change.ts';
import { hashesOf } from './checkout.ts';
import type { Report } from './files/report.ts';
import { isRisky } from './nodes.ts';
import { blocksRelease, builders, faultsIn, findingsOf, hasFailed, isNothing, itemsOf } from './report-check.ts';
import { layersOf, previewIn, qualityAudits, textOf, type Finding } from './report-check.ts';
import { move, pause } from './states.ts';
import { assign } from './tasking.ts';

export function stop(
  change: Change,
  node: NodeRecord,
  turn: Assignment,
  text: string,
  kind: 'blocked' | 'incomplete' = 'blocked',
): void {
  pause(node, 'stopped', turn);
  node.turn = undefined;
  node.cause = abridged(text, 600);
  change.tell({ kind, node, department: turn.department, text });
}

/** Reads the department's report. An incomplete report is sent back once. */
export async function readReport(change: Change, node: NodeRecord, turn: Assignment): Promise<void> {
  const { folder, words } = await change.files();
  const { department } = turn;
  const report = (await folder.reportsOn(department, node.node)).find(({ digest }) => !turn.digests.includes(digest));
  if (report && /^(blocked|受阻|阻塞)/i.test(report.frontMatter.status ?? ''))
    return stop(change, node, turn, `${summaryOf(report)} (${report.path})`);

  const { reports } = (await folder.department(department)).paths;
  const faults = report
    ? await faultsIn(report, { node, turn, folder, words })
    : [
        words.t('There is no new report in {folder} whose related_task is {node}.', {
          folder: reports,
          node: node.node,
        }),
      ];
  if (!report || faults.length > 0) {
    if (turn.failure) return stop(change, node, turn, turn.failure);
    if (turn.is_second) return stop(change, node, turn, faults.join('\n'), 'incomplete');
    await folder.addToInbox(department, {
      kind: 'urgent',
      title: words.t('Complete your report on {node}', { node: node.node }),
      fields: [
        ['node', node.node],
        ['report', report?.path ?? ''],
        ['missing', faults],
      ],
    });
    node.turn = {
      department,
      purpose: turn.purpose,
      status: 'waiting',
      asked_at: turn.asked_at,
      digests: turn.digests,
      is_second: true,
    };
    return;
  }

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
  if (turn.purpose === 'blind_review')
    return takeBlindReview(change, node, department, report.path, findingsOf(report));
  node.report = node.reports[department] = report.path;
  change.tell({ kind: 'reported', node, department, text: `${summaryOf(report)} (${report.path})` });
  if (turn.purpose === 'audit') await takeAudit(change, node, department, report);
  else await takeWork(change, node, turn, report);

  const topic = gateTopics.find((each) => report.frontMatter.decision?.toLowerCase().startsWith(each));
  if (!topic) return;
  const card = questionCard(summaryOf(report), topic, words.t, report.path);
  if (node.gate) node.gate.card.judge = [node.gate.card.judge, card.judge].filter(Boolean).join(' ');
  else change.openGate(topic, card, node);
}

async function takeWork(change: Change, node: NodeRecord, turn: Assignment, report: Report): Promise<void> {
  const { folder, words } = await change.files();
  const { department, purpose, status } = turn;
  if (purpose === 'feasibility') return;
  node.feedback = [];
  // The assignment has no baseline, so trust the outputs that the report lists.
  if (status === 'manual' || !turn.baseline) {
    const outputs = await Promise.all(itemsOf(report, 'outputs').map((item) => folder.existing(item)));
    node.files = [...new Set([...node.files, ...outputs.filter((path) => path !== undefined)])];
  }
  const hasInterface = node.marks.includes('interface');
  if (purpose === 'design' && hasInterface) {
    node.preview = await previewIn(report, folder);
    node.producer ??= department;
    move(node, 'designed');
    return void change.openGate('design', designCard(report, node.preview ?? '', words.t), node);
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

async function takeAudit(change: Change, node: NodeRecord, department: string, report: Report): Promise<void> {
  const { folder } = await change.files();
  const { record } = change;
  const findings = findingsOf(report);
  const isQuality = qualityAudits.includes(department);
  if (isQuality) record.clean_audits = hasFailed(report) || findings.length > 0 ? 0 : record.clean_audits + 1;
  // Finance warns, and never blocks.
  if (hasFailed(report) && department !== 'finance') {
    const tradeOff = textOf(report, 'trade_off');
    const failure = {
      impact: textOf(report, 'impact'),
      cause: textOf(report, 'cause'),
      trade_off: isNothing(tradeOff) ? undefined : tradeOff,
    };
    return fail(change, node, summaryOf(report), report.path, failure);
  }
  const uncovered = textOf(report, 'layers_not_covered');
  const remarks = [...(hasFailed(report) ? [summaryOf(report)] : []), ...findings.map(({ text }) => text)];
  const { t } = (await change.files()).words;
  if (!isNothing(uncovered)) remarks.push(t('not covered: {what}', { what: uncovered }));
  node.audits = [
    ...node.audits.filter((audit) => audit.department !== department),
    { department, report: report.path, remarks },
  ];
  node.seen = await hashesOf(folder.root, node.files);
  await passIfTested(change, node);
  if (!isQuality || node.blind_review === 'done') return;

  const layers = layersOf(report);
  const triggers = {
    'it was asked for':
      node.blind_review === 'due' || /^\W*(yes|triggered|是|已触发)/i.test(textOf(report, 'blind_review')),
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
  change.tell({ kind: 'notice', node, text: `A blind review follows, as ${trigger}.` });
}

export async function takeBlindReview(
  change: Change,
  node: NodeRecord,
  department: string,
  report: string,
  findings: Finding[],
): Promise<void> {
  const { t } = (await change.files()).words;
  const blocking = findings.filter(blocksRelease).map(({ text }) => text);
  const text = t('The blind review has {count} finding.|The blind review has {count} findings.', {
    count: findings.length,
  });
  change.tell({ kind: 'reported', node, department, text: `${text} (${report})` });
  if (blocking.length > 0)
    return fail(change, node, text, report, { impact: blocking.join('\n'), cause: t('See its report.') });
  node.blind_review = 'done';
  node.audits.push({ department: t('blind review'), report, remarks: findings.map((finding) => finding.text) });
  await passIfTested(change, node);
}

/** In a team with neither test nor review, any audit is the test. */
async function passIfTested(change: Change, node: NodeRecord): Promise<void> {
  const departments = await (await change.files()).folder.departments();
  const hasQuality = departments.some(({ id, isRetired }) => !isRetired && qualityAudits.includes(id));
  if (!hasQuality || node.audits.some(({ department }) => qualityAudits.includes(department))) move(node, 'passed');
}

async function fail(
  change: Change,
  node: NodeRecord,
  result: string,
  report: string,
  failure: Parameters<typeof failureCard>[2],
): Promise<void> {
  const { t } = (await change.files()).words;
  move(node, 'failed');
  node.feedback.push(t('The audit failed. Its findings are in {report}.', { report }));
  const card = failureCard(result, report, failure, t);
  if (failure.trade_off) change.openGate('trade_off', card, node);
  else change.tell({ kind: 'notice', node, text: 'The test failed.', card: change.post(node, card) });
}
