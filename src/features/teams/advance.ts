// `advance`: the lead moves a node to its next state, where the lead is allowed to.
import { Refusal } from '../../protocol/refusal.ts';
import type { Params } from '../../protocol/requests.ts';
import { isShelving } from '../../protocol/team.ts';
import type { NodeRecord } from '../../store/teams.ts';
import { needsBlindReview, qualityAuditor } from './audits.ts';
import { experienceCard, questionCard } from './cards.ts';
import type { Change } from './change.ts';
import type { Checkout } from './checkout.ts';
import { readReport } from './hand-in.ts';
import { noteManualWork } from './manual-work.ts';
import { isOpen } from './nodes.ts';
import { adviseRelease } from './release.ts';
import { askToShelve } from './shelving.ts';
import { move, nextFor, notNow } from './states.ts';
import { assign, checkLook } from './tasking.ts';

export function required<Value>(value: Value | undefined, name: string, why: string): Value {
  if (value !== undefined && !(Array.isArray(value) && value.length === 0 && name !== 'marks')) return value;
  throw new Refusal('invalid_argument', `The argument "${name}" is missing.`, { next: why });
}

export async function advance(
  change: Change,
  request: Params<'team'>,
  checkout: () => Promise<Checkout | undefined>,
): Promise<void> {
  const node = change.node(required(request.node, 'node', 'Name the node.'));
  const { folder, words } = await change.files();
  const { brief, gate, card, blind_review } = request;
  const { turn, paused } = node;
  const said = (why: string): string => required(brief, 'brief', why);
  if (!isOpen(node)) throw notNow(node);
  const shelving = isShelving(gate) ? gate : node.state === 'postponed' && 'resume';
  if (shelving && !isShelving(node.gate?.topic))
    return askToShelve(change, node, shelving, said('Say in the brief what the person must decide.'), await checkout());
  if (card && !node.gate)
    return void change.post(node, {
      result: said('Give the text of the card.'),
      next_step: words.t('The lead goes on.'),
    });
  if (blind_review && node.state !== 'test_passed' && !node.gate) return void (node.blind_review = 'due');

  if (turn?.status === 'manual' && !isShelving(node.gate?.topic)) {
    node.turn = undefined;
    await noteManualWork(change, node, turn, await checkout());
    return readReport(change, node, turn);
  }
  // A feasibility study runs while the design gate is open. If the study paused the node, the lead may still resume it.
  if (node.gate && !(paused && node.gate.topic === 'design'))
    throw new Refusal('user_approval_required', `The node ${node.node} waits at its ${node.gate.topic} gate.`, {
      next: nextFor(node),
    });
  if (turn)
    throw new Refusal('node_not_ready', `${turn.department} is on the node ${node.node}.`, { next: 'Call wait.' });
  if (gate && !node.gate)
    return void change.openGate(
      gate,
      questionCard(said('Say in the brief what the person must decide.'), words.topic(gate), words.t),
      node,
    );

  if (paused) {
    if (node.breach) {
      const reason = said('Say why these writes are accepted.');
      await folder.addToLog('lead', `${node.node}: ${node.breach.join(', ')}: ${reason}`);
      (node.accepted ??= []).push({ department: paused.turn.department, paths: node.breach, reason });
    }
    move(node, 'resumed');
    if (paused.turn.purpose === 'blind_review') return orderBlindReview(change, node);
    await noteManualWork(change, node, paused.turn, await checkout());
    return readReport(change, node, paused.turn);
  }
  if (node.state === 'test_failed') {
    if (node.card) node.card.advice = brief ?? node.card.advice;
    return assign(change, node, {
      department: await folder.department(node.producer ?? ''),
      brief: brief ?? node.brief,
    });
  }
  if (!['in_progress', 'design_passed', 'ready_for_test', 'test_passed'].includes(node.state) || !node.producer)
    throw notNow(node);

  checkLook(node);
  if (node.marks.includes('runnable') && !node.experience_confirmed) {
    move(node, 'built');
    return void change.openGate('experience', experienceCard(node, brief ?? node.title, words.t), node);
  }
  if (node.state !== 'test_passed') return move(node, 'finished');
  if (blind_review || needsBlindReview(node)) return orderBlindReview(change, node);
  await adviseRelease(change, node, brief, await checkout());
}

export async function orderBlindReview(change: Change, node: NodeRecord): Promise<void> {
  node.blind_review = 'due';
  await assign(change, node, {
    department: await qualityAuditor(change),
    purpose: 'blind_review',
    brief: node.brief,
  });
}
