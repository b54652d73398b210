// A replaced seat is asked for its handoff when the file is blank or stale. The replacement does not wait for that.
import { Refusal, troubleOf } from '../../protocol/refusal.ts';
import type { TaskRecord } from '../../store/tasks.ts';
import type { Translate } from '../../text/words.ts';
import type { Change, NewsItem } from './change.ts';
import { threadOf, type DepartmentSeats } from './department-seats.ts';
import { addToHandoff, lackOfHandoff } from './files/handoff.ts';
import { dayOf } from './files/log.ts';
import type { Department } from './files/team-folder.ts';

/** The notice about a replaced seat, for the person and the lead. */
export type Farewell = Pick<NewsItem, 'text' | 'paste'>;

/** `old` is the department as it was before the replacement. Undefined if the handoff file is current. */
export async function askForHandoff(
  change: Change,
  seats: DepartmentSeats,
  old: Department,
): Promise<Farewell | undefined> {
  const { folder, words } = await change.files();
  const { t } = words;
  const { id, name, paths } = old;
  const thread = await ownThread(change, old);
  const { isKnown, lastWork } = await seats.historyOf(thread);
  const lack = await lackOfHandoff(folder.files, old, lastWork);
  if (!lack) return undefined;

  const state = t(
    lack === 'blank'
      ? 'The handoff file of {department} is blank.'
      : 'The handoff file of {department} is older than its last work.',
    { department: id },
  );
  const withLine = (what: string, cause?: string): Farewell => {
    const line = lineToPaste(old, t);
    (change.reply.paste ??= []).push({ department: id, line, cause });
    return { text: `${state} ${what}`, paste: line };
  };
  const byHand = t('Paste the line into its old window before the new seat starts.');
  if (old.mode === 'manual' || old.layer === 'management') return withLine(byHand);
  if (thread === undefined || !change.caller) return { text: `${state} ${t('It has no seat of its own to ask.')}` };
  try {
    const task_id = await seats.start(change, change.caller, {
      department: old,
      former: thread,
      title: t('{name} hands over', { name }),
      text: () =>
        t(
          'Your seat is being replaced, and {path} is not up to date. Answer with your handoff: what is in progress, what is settled, what comes next, and the open questions and traps. Change no file: seatmux adds your answer there.',
          { path: paths.handoff },
        ),
    });
    change.errands = [...change.errands, { task_id, department: id, is_handoff: true, is_former: true }];
    (change.reply.started ??= []).push({ department: id, invocation_id: task_id });
  } catch (error) {
    const { message } = Refusal.from(error);
    return withLine(`${t('The old seat cannot be asked.')} ${byHand}`, message);
  }
  const asked = t(
    'The old seat is being asked for its handoff. The new seat waits until that task ends or is cancelled.',
  );
  if (isKnown) return { text: `${state} ${asked}` };
  return withLine(
    `${asked} ${t('seatmux did not open that seat, so it may not answer. Then paste the line into its window.')}`,
  );
}

/** Stores the old seat's answer for `writeHandoffs`, or notifies the lead that the seat gave none. */
export async function takeHandoff(change: Change, id: string, task: TaskRecord, answer: string): Promise<void> {
  if (answer.trim()) return void ((change.record.handoffs ??= {})[id] = answer);
  const { folder, words } = await change.files();
  const department = await folder.department(id);
  change.tell({
    kind: 'notice',
    department: id,
    text: `The old seat of ${id} gave no handoff, so the new one starts from ${department.paths.handoff} as it is. ${task.error?.message ?? ''}`.trim(),
    paste: lineToPaste(department, words.t),
    next: 'Tell the person. If the old seat has a window, they can paste the line there.',
  });
}

/** Never writes while a department works: the write would count as that department's. Never throws. */
export async function writeHandoffs(change: Change): Promise<void> {
  const { record } = change;
  if (change.workingNode) return;
  for (const [id, answer] of Object.entries(record.handoffs ?? {})) {
    try {
      const { folder, words } = await change.files();
      const heading = words.t('From the seat that was replaced on {date}', { date: dayOf(new Date()) });
      await addToHandoff(folder.files, await folder.department(id), heading, answer);
    } catch (error) {
      const text = `The handoff of ${id} could not be written, and is only in its task's answer. ${troubleOf(error)}`;
      change.tell({ kind: 'notice', department: id, text, next: 'Tell the person.' });
    }
  }
  record.handoffs = undefined;
}

/**
 * The department's thread, unless another department has used it too.
 * A shared thread would answer with the other department's handoff, or pass a producer's words to an auditor.
 */
async function ownThread(change: Change, department: Department): Promise<string | undefined> {
  const thread = threadOf(change, department);
  const others = (await (await change.files()).folder.departments()).filter(({ id }) => id !== department.id);
  const producers = department.layer === 'audit' ? change.nodes.flatMap(({ sessions }) => sessions) : [];
  return [...others.map((other) => threadOf(change, other)), ...producers].includes(thread) ? undefined : thread;
}

function lineToPaste({ paths }: Department, t: Translate): string {
  return t('Your seat is being replaced. Bring {path} up to date for the next one, and start nothing else.', {
    path: paths.handoff,
  });
}
