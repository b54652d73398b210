// Assigns a node to a department: checks that this is allowed now, and writes the task to the department's inbox.
import { Refusal } from '../../protocol/refusal.ts';
import type { Purpose } from '../../protocol/team.ts';
import type { NodeRecord, Assignment } from '../../store/teams.ts';
import { builders } from './audits.ts';
import type { Change } from './change.ts';
import type { Department } from './files/team-folder.ts';
import { partsAsked } from './reading/evidence.ts';
import { canMove, isUncommitted, move, nextFor, notNow } from './states.ts';

const refuse = (cause: string, next: string): Refusal => new Refusal('node_not_ready', cause, { next });

export async function assign(
  change: Change,
  node: NodeRecord,
  { department, brief, ...asked }: { department: Department; purpose?: Purpose; brief: string },
): Promise<void> {
  const { folder, words } = await change.files();
  const { id } = department;
  const all = await folder.activeDepartments();
  const purpose = purposeOf(department, asked.purpose, all);
  checkIsFree(change, node, id, purpose);
  const undone = node.state === 'held' ? node.paused?.turn : undefined;
  if (undone && undone.department !== id) throw notNow(node);
  const breach = node.breach ?? [];
  if (canMove(node, 'resumed')) move(node, 'resumed');
  if (isUncommitted(node) && purpose === 'work') {
    node.feedback = [node.cause ?? ''];
    move(node, 'reopened');
  }

  if (purpose === 'audit' || purpose === 'blind_review') admitAudit(node, department, purpose, all);
  else if (purpose !== 'feasibility') admitWork(node, id, purpose);
  else if (!['in_progress', 'awaiting_design', 'design_passed', 'rework_requested'].includes(node.state))
    throw notNow(node);

  const digests = undone?.digests ?? (await folder.reportsOn(id, node.node)).map(({ digest }) => digest);
  const turn: Assignment = { department: id, purpose, status: 'waiting', asked_at: Date.now(), digests };
  // To verify the undo, compare the breached files with their state before the breach.
  if (undone?.baseline)
    turn.baseline = { files: breach.map((path) => [path, new Map(undone.baseline?.files).get(path) ?? '']) };
  node.turn = turn;
  if (purpose === 'blind_review') return;

  const isAudit = purpose === 'audit';
  const undo = breach.length > 0 ? [words.t('Undo your writes to: {paths}', { paths: breach.join(', ') })] : [];
  await folder.closeEntries(id, node.node);
  await folder.addToInbox(id, {
    kind: 'task',
    title: node.title,
    fields: [
      ['node', node.node],
      ['purpose', purpose],
      ['brief', brief === node.brief ? brief : [node.brief, brief]],
      ['acceptance_exit', node.acceptance_exit],
      ['failure_paths', node.failure_paths],
      ['marks', node.marks.join(', ')],
      ['feedback', [...undo, ...(isAudit ? [] : node.feedback)]],
      ['read_first', [...(node.preview ? [node.preview] : []), ...Object.values(node.reports)]],
      ['report_needs', partsAsked(node, turn).map(words.title).join(', ')],
    ],
  });
}

function purposeOf({ id, layer }: Department, asked: Purpose | undefined, all: Department[]): Purpose {
  const wrong = (cause: string, next: string): Refusal => new Refusal('invalid_argument', cause, { next });
  if (layer === 'management') throw wrong("The lead does no department's work.", 'Name another department.');
  if (layer === 'audit') return asked === 'blind_review' ? asked : 'audit';
  if (asked === 'design' && id !== 'design' && all.some((each) => each.id === 'design'))
    throw wrong("A preview is the design department's work.", 'Dispatch design.');
  return id === 'design' && asked !== 'feasibility' ? 'design' : (asked ?? 'work');
}

function checkIsFree(change: Change, node: NodeRecord, id: string, purpose: Purpose): void {
  const { turn, gate } = node;
  if (turn && turn.status !== 'manual') throw refuse(`${turn.department} is on the node ${node.node}.`, 'Call wait.');
  if (gate && !(gate.topic === 'design' && purpose === 'feasibility')) {
    const study =
      gate.topic === 'design' ? ' Until the look is confirmed, only purpose "feasibility" can be dispatched.' : '';
    throw new Refusal('user_approval_required', `The node ${node.node} waits at its ${gate.topic} gate.${study}`, {
      next: nextFor(node),
    });
  }
  const other = change.nodes.find((each) => each.node !== node.node && each.turn?.department === id);
  if (other)
    throw new Refusal('seat_busy', `${id} is on the node ${other.node}, and works on one at a time.`, {
      next: nextFor(other),
    });
}

export function checkLook({ node, marks, look_confirmed }: NodeRecord): void {
  if (!marks.includes('interface') || look_confirmed) return;
  throw refuse(
    `The node ${node} has an interface, and the person has not confirmed its look.`,
    'Dispatch design (or, in a team without it, purpose "design") for a preview. Until then a builder can be given only purpose "feasibility".',
  );
}

function admitWork(node: NodeRecord, id: string, purpose: Purpose): void {
  if (purpose === 'work' && builders.includes(id)) checkLook(node);
  move(node, 'work');
  Object.assign(node, {
    experience_confirmed: false,
    audits: [],
    blind_review: node.blind_review === 'due' ? 'due' : undefined,
  });
  if (purpose === 'design') node.look_confirmed = false;
}

function admitAudit(node: NodeRecord, { id, sessionId }: Department, purpose: Purpose, all: Department[]): void {
  checkLook(node);
  if (node.marks.includes('runnable') && !node.experience_confirmed && node.state !== 'test_failed')
    throw refuse(
      `The person has not tried the node ${node.node} and said OK.`,
      'Have it built, or advance it to show the person the experience card.',
    );
  const producers = [...node.sessions, ...all.flatMap((each) => (each.layer !== 'audit' && each.sessionId) || [])];
  if (purpose === 'audit' && sessionId !== undefined && producers.includes(sessionId))
    throw refuse(
      `The seat of ${id} has seen a producer's conversation.`,
      `Propose change "replace" for ${id}, to give it a new seat.`,
    );
  move(node, 'audit');
}
