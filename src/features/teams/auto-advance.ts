// `auto_advance`: the steps that need no judgement, from finished work to the release card, follow by themselves.
import { Refusal, troubleOf } from '../../protocol/refusal.ts';
import type { NodeRecord } from '../../store/teams.ts';
import { orderBlindReview } from './advance.ts';
import { extraAudits, isTested, needsBlindReview, qualityAuditor } from './audits.ts';
import type { Change } from './change.ts';
import type { Checkout } from './checkout.ts';
import { adviseRelease } from './release.ts';
import { assign } from './tasking.ts';

/** After the person's "no", the lead has to judge what follows. */
function isReady({ auto_advance, state, turn, gate, decided, feedback }: NodeRecord): boolean {
  const isRejected = decided.at(-1)?.decision === 'reject' && feedback.length > 0;
  const isBetweenSteps = ['experience_passed', 'ready_for_test', 'test_passed'].includes(state);
  return auto_advance === true && isBetweenSteps && !turn && !gate && !isRejected;
}

/** With no caller, as after a restart, nothing starts. */
export async function autoAdvance(change: Change, checkout: () => Promise<Checkout | undefined>): Promise<void> {
  for (const before of change.caller ? structuredClone(change.nodes.filter(isReady)) : []) {
    const node = change.node(before.node);
    try {
      await takeNextStep(change, node, checkout);
    } catch (error) {
      // The department is on another node. The end of that assignment brings this here again.
      if (Refusal.from(error).code === 'seat_busy') continue;
      const stopped = change.put({ ...before, auto_advance: false });
      change.tell({ kind: 'notice', node: stopped, text: `It cannot go on by itself. ${troubleOf(error)}` });
    }
  }
  // The lead is woken only where it has something to do. The reports are in its inbox.
  const isUnderWay = (node?: NodeRecord): boolean =>
    node?.auto_advance === true && (node.turn !== undefined || node.gate !== undefined || isReady(node));
  const news = change.news.filter(({ isRoutine, node }) => !(isRoutine && change.caller && isUnderWay(node)));
  change.news.splice(0, Infinity, ...news);
}

async function takeNextStep(
  change: Change,
  node: NodeRecord,
  checkout: () => Promise<Checkout | undefined>,
): Promise<void> {
  const { brief } = node;
  if (!(await isTested(change, node))) return assign(change, node, { department: await qualityAuditor(change), brief });
  if (needsBlindReview(node)) return orderBlindReview(change, node);
  const [department] = (await extraAudits(change, node)).due;
  if (department) return assign(change, node, { department, brief });
  const advice = (await change.files()).words.t('Every audit that it needs has passed. The lead has not been asked.');
  await adviseRelease(change, node, advice, await checkout());
}
