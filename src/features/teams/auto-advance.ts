// `auto_advance`: takes the steps from finished work to the release card that need no judgement from the lead.
import { Refusal, troubleOf } from '../../protocol/refusal.ts';
import type { NodeRecord } from '../../store/teams.ts';
import { orderBlindReview } from './advance.ts';
import { extraAudits, isTested, needsBlindReview, qualityAuditor } from './audits.ts';
import type { Change } from './change.ts';
import type { Checkout } from './checkout.ts';
import { adviseRelease } from './release.ts';
import { assign } from './tasking.ts';

/** Whether the node can advance automatically. After the person rejects a gate, the lead must decide what follows. */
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
      // The department is busy with another node. `autoAdvance` runs again when that assignment ends.
      if (Refusal.from(error).code === 'seat_busy') continue;
      const stopped = change.put({ ...before, auto_advance: false });
      change.tell({
        kind: 'notice',
        node: stopped,
        text: `The node cannot advance automatically. ${troubleOf(error)}`,
      });
    }
  }
  // Drop routine news about nodes that are still advancing, so that the lead is woken only when it must act.
  // The reports are in its inbox anyway.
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
  const advice = (await change.files()).words.t(
    'All required audits have passed. The node advanced automatically, so the lead gave no advice.',
  );
  await adviseRelease(change, node, advice, await checkout());
}
