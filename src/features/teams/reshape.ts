// Changes to the team itself. The lead can propose one, but only the person can make it.
import { Refusal } from '../../protocol/refusal.ts';
import type { Params } from '../../protocol/requests.ts';
import { teamChangeSchema, type TeamChange } from '../../protocol/team.ts';
import { abridged } from '../../text/bytes.ts';
import type { Language } from '../../text/preamble.ts';
import { parseArguments } from '../../text/schema-issue.ts';
import { translator } from '../../text/words.ts';
import { required } from './advance.ts';
import type { Change } from './change.ts';
import type { Errands } from './errands.ts';
import { applyChange } from './files/changes.ts';
import { planAfter } from './files/team-plan.ts';
import type { Farewell } from './handoffs.ts';
import { isOpen } from './nodes.ts';
import { stop } from './outcome.ts';
import { outlineOf } from './outline.ts';

/** Enough for a reason for each department, while the card still fits in a host's dialog. */
const reasonsShown = 1500;
const reasonsKept = 10_000;

export async function propose(change: Change, request: Params<'team'>, language: Language): Promise<void> {
  const { record } = change;
  const files = await change.files().catch(() => undefined);
  const reasons = required(
    request.brief,
    'brief',
    'Say what the project delivers, and give the reason for each department.',
  );
  const asked = parseArguments(teamChangeSchema, {
    ...request,
    change: request.change ?? (files ? 'add' : 'init'),
    language,
    // The lead is asked to say in the brief what the project delivers, so the brief stands in for a missing title.
    profile: request.title ?? abridged(reasons, reasonsKept),
    brief: request.title && abridged(reasons, reasonsKept),
  });
  await applyChange(record.root, asked, { dryRun: true });
  const t = files?.words.t ?? translator(language);
  const result = describe(asked);
  const card = {
    result,
    judge: t('Whether to set the team up this way.'),
    next_step: t('Nothing is written until you approve.'),
  };
  const team = outlineOf(await planAfter(record.root, asked), t);
  const gate = change.openGate('team', card);
  // Add these fields after `openGate`, whose length limit would cut off a whole team. They have their own limits.
  Object.assign(gate.card, { team, advice: abridged([request.title, reasons].join('\n').trim(), reasonsShown) });
  record.proposal = { change: asked, gate };
}

/** Describes a change as the equivalent command. */
function describe(asked: TeamChange): string {
  if (asked.change === 'init') return `team init --roles ${asked.roles.join()} --session-mode ${asked.session_mode}`;
  if (asked.change === 'add') return `team init --add-roles ${asked.roles.join()}`;
  return ['team', asked.change, asked.department, 'into' in asked && asked.into && `→ ${asked.into}`]
    .filter(Boolean)
    .join(' ');
}

export async function reshape(change: Change, asked: TeamChange, errands: Errands): Promise<void> {
  const { record } = change;
  const busy = change.nodes.find(({ turn }) => turn && turn.status !== 'manual');
  if (busy)
    throw new Refusal('seat_busy', `${busy.turn?.department} is on the node ${busy.node}.`, {
      next: 'Change the team once that turn has ended.',
    });
  let farewell: Farewell | undefined;
  if (!('department' in asked)) await applyChange(record.root, asked);
  else {
    const { folder, words } = await change.files();
    const old = await folder.department(asked.department);
    const { id } = old;
    const heir = asked.change === 'replace' ? id : asked.into && (await folder.department(asked.into)).id;
    await applyChange(record.root, asked);
    change.errands = change.errands.map((errand) =>
      errand.department === id ? { ...errand, is_former: true } : errand,
    );
    if (asked.change === 'replace') farewell = await errands.requestHandoff(change, old);
    delete record.unwritten[id];
    // A node that could not start on the old thread has a `cause` that asks for this replacement. Update it.
    for (const { node, turn, cause } of heir === id ? change.nodes : [])
      if (cause && turn?.department === id)
        change.node(node).cause = words.t('{department} has been replaced. Dispatch the node again.', {
          department: id,
        });
    for (const { node: name, producer, turn } of heir === id ? [] : change.nodes.filter(isOpen)) {
      if (producer === id) change.node(name).producer = heir;
      if (turn?.department === id) stop(change, change.node(name), turn, `${id} has left the team.`);
    }
  }
  if (farewell) change.warn(farewell.text);
  const text = [`The team has changed: ${describe(asked)}`, farewell?.text].filter(Boolean).join('\n');
  change.tell({ kind: 'approved', text, paste: farewell?.paste });
}
