import { Refusal } from '../../protocol/refusal.ts';
import type { Tier } from '../../protocol/task.ts';
import { narrowerOf } from '../../protocol/tiers.ts';
import type { SettingsFile } from '../../settings/settings-file.ts';
import type { TaskRecord } from '../../store/tasks.ts';
import { maskFor } from '../../text/mask.ts';
import { isPerson } from '../caller.ts';
import { connectFor } from './connect-for.ts';
import type { Machines } from '../machines.ts';
import type { Choice, Roster } from '../roster/roster.ts';
import { composeBrief, slashCommandIn, type Brief } from './brief.ts';
import { Check, type CheckParts } from './check.ts';
import { noteCheckout } from './checkout.ts';
import { sharedFolderWarnings } from './folders.ts';
import type { Forwards } from './forwards.ts';
import { endingOf, type Ending, type LiveTask } from './live-task.ts';
import { briefId, type Messages } from './messages.ts';
import { receiptOf, wideningConsent, type Consent, type Order } from './order.ts';
import { runTask, type RunParts } from './run-task.ts';
import { checkFolder, planSeat, type SeatPlan } from '../seats/seat-plan.ts';
import type { Tasks } from './tasks.ts';

export interface WorkParts extends RunParts, CheckParts {
  settings: SettingsFile;
  machines: Machines;
  roster: Roster;
  tasks: Tasks;
  messages: Messages;
  forwards: Forwards;
}

/** What a task keeps of its order. It holds no brief while it waits in line, and has a `choice` only if it need not wait. */
export interface Standing extends Pick<Order, 'caller' | 'wish'> {
  consents: Consent[];
  check?: string;
  choice?: Choice;
  /** Its machine had not been asked anything when it was accepted. */
  isProvisional: boolean;
}

/** Takes an accepted task through the person's consent, the line, its machine's link, its worktree, its turns and its check. */
export async function seeThrough(task: LiveTask, standing: Standing, parts: WorkParts): Promise<Ending> {
  const { settings, machines, roster, scheduler, worktrees } = parts;
  const { caller, wish } = standing;
  const { id, machine } = task.record;
  const refused = await askConsents(task, standing.consents, parts);
  if (refused) return refused;
  task.tierNow = () => tierNow(task, standing, parts);
  const openCheck = async (): Promise<Check | undefined> =>
    standing.check === undefined ? undefined : Check.of(task, standing.check, caller, parts);
  let check = !standing.isProvisional && task.machine.isConnected ? await openCheck() : undefined;

  if (!standing.choice) await scheduler.waitInLine(id, machine, task.stopper.signal);
  if (task.stop) return endingOf(task.stop);
  if (!standing.choice) task.machine = machines.named(machine);
  if (!task.machine.isConnected) {
    task.update(starting(task, parts.liveTasks()));
    await connectFor(task, caller);
    if (task.stop) return endingOf(task.stop);
  }
  const choice = standing.choice ?? (await chooseAgain(task, standing, parts));
  if (task.record.wants_worktree) await worktrees.placeLate(task, caller.env);
  if (standing.isProvisional && !task.record.meeting) noteCheckout(task, caller.env, parts);
  check ??= await openCheck();
  const { cwd, worktree } = task.record;
  if (worktree) await worktrees.prepare(worktree.id, task, choice.env);
  if (task.stop) return endingOf(task.stop);
  if (!standing.choice || worktree) await checkFolder(cwd, task.machine);

  const planToResume = (sessionId: string | undefined): SeatPlan => planSeat(choice, cwd, sessionId);
  const work = { plan: planToResume(task.resume), planToResume, brief: briefOf(task, parts), caller };
  const ending = await runTask(task, work, parts);
  if (ending.status === 'succeeded' && check) return check.run(ending, choice.env);
  if (ending.status !== 'blocked') return ending;
  return { ...ending, replacement: await roster.replacementFor(wish, caller, settings.current(), wish.provider) };
}

export function starting({ record }: LiveTask, others: Iterable<LiveTask>): Partial<TaskRecord> {
  if (record.status === 'running') return {};
  const warnings = [...record.warnings, ...sharedFolderWarnings(record, others)];
  return { status: 'running', started_at: Date.now(), warnings };
}

/** What the person agreed to for this task stands, whatever the settings say. */
function tierNow({ record }: LiveTask, { caller, wish, consents }: Standing, { roster, settings }: WorkParts): Tier {
  const { tier, isWidened } = roster.tierFor(wish, caller, settings.current());
  const isAgreed = isPerson(caller) || consents.some(({ source }) => source === 'widen');
  return isWidened && isAgreed ? record.tier : narrowerOf(record.tier, tier);
}

/** Gives an ending if the task is not to start. */
async function askConsents(task: LiveTask, consents: Consent[], { prompts }: WorkParts): Promise<Ending | undefined> {
  for (const { source, ask } of consents) {
    const answer = await prompts.askPerson(task, source, ask);
    if (task.stop) return endingOf(task.stop);
    if (answer?.decision !== 'allow') {
      const reason = answer?.decision === 'deny' && answer.reason ? ` Their reason: ${answer.reason}` : '';
      const message = `The person did not agree, so the task did not start.${reason}`;
      return { status: 'blocked', error: { code: 'permission_denied', message } };
    }
    if (source === 'gate') task.update({ held_back: undefined });
  }
  return undefined;
}

/** The settings and the cooldowns may have changed while it waited. */
async function chooseAgain(task: LiveTask, { caller, wish, consents }: Standing, parts: WorkParts): Promise<Choice> {
  const choice = await parts.roster.choose(wish, caller, parts.settings.current());
  if (wideningConsent({ caller, wish, choice }).length > 0 && !consents.some(({ source }) => source === 'widen')) {
    throw new Refusal('user_approval_required', 'Its tier was narrowed while it waited.', { next: 'Start it again.' });
  }
  task.machine = choice.machine;
  task.mask = maskFor({ ...caller.env, ...choice.env });
  task.update({ ...receiptOf(choice), ...starting(task, parts.liveTasks()) });
  if (choice.readOnlyGap) task.warn(choice.readOnlyGap);
  return choice;
}

async function briefOf(task: LiveTask, { messages, forwards, settings }: WorkParts): Promise<Brief> {
  const { id, access, forward = [] } = task.record;
  const forwarded = await Promise.all(forward.map((messageId) => forwards.read(messageId)));
  const { output: written } = await messages.page(briefId(id));
  const text = composeBrief(written, access, forwarded, settings.current().language);
  const command = slashCommandIn(written);
  if (!command || forwarded.length === 0) return { text, command };
  // A command may hand its arguments to a shell, so another seat's words must not become part of one.
  task.warn(`/${command.name} was sent as ordinary text, because a command cannot carry forwarded messages.`);
  return { text };
}
