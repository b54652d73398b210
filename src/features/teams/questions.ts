// Questions that departments put in each other's inboxes.
// The lead is notified of each question once, and a question never starts work automatically.
import { Refusal, troubleOf } from '../../protocol/refusal.ts';
import { abridged } from '../../text/bytes.ts';
import { someOf } from '../../text/some-of.ts';
import type { Change } from './change.ts';
import { catalogueId } from './files/departments.ts';
import { editFile } from './files/edit-file.ts';
import { withDone } from './files/inbox.ts';
import { digestOf, questionIn, type QuestionEntry } from './files/question-entry.ts';
import { fold } from './files/spelling.ts';
import type { Department, TeamFolder } from './files/team-folder.ts';

/** How many new questions one scan of the inboxes reports in full. The rest are only counted. */
const toldAtOnce = 5;
/** How many of an inbox's newest questions are read. This bounds what the team's record has to remember. */
const questionsKept = 200;
const questionShown = 600;

export interface Question extends QuestionEntry {
  to: Department;
  /** Absent if the entry does not name one of the team's departments as its sender. */
  asker?: Department;
}

/**
 * Notifies the lead of new questions. Never throws.
 * `worker` is the department whose turn has just ended, which is the likely author of an unsigned entry.
 */
export async function noticeQuestions(change: Change, worker: string | undefined): Promise<void> {
  const before = change.record.noticed ?? {};
  const noticed: typeof before = {};
  const fresh: Question[] = [];
  const tellFault = (key: string, error: unknown): void => {
    const text = `An inbox cannot be checked for questions. ${troubleOf(error)}`;
    const known = before[key] ?? [];
    noticed[key] = [...known.filter((id) => !id.startsWith('fault-')), `fault-${digestOf(text)}`];
    if (!known.includes(noticed[key].at(-1)!)) change.tell({ kind: 'notice', text, next: 'Tell the person.' });
  };
  try {
    const { folder } = await change.files();
    for (const department of await folder.activeDepartments()) {
      const { id } = department;
      const open = await questionsTo(folder, department).catch((error: unknown) => tellFault(id, error));
      if (!open) continue;
      noticed[id] = [...new Set(open.map((question) => question.id))];
      const isFresh = (question: Question, index: number): boolean =>
        !before[id]?.includes(question.id) && open.findIndex((each) => each.id === question.id) === index;
      fresh.push(...open.filter(isFresh).filter((question) => isNews(question, worker)));
    }
  } catch {
    // The department table cannot be read. The board reports that, as does every step that needs the table.
    return;
  }
  change.record.noticed = noticed;
  for (const question of fresh.slice(0, toldAtOnce)) tellOf(change, question, worker);
  const rest = fresh.slice(toldAtOnce);
  if (rest.length === 0) return;
  change.tell({
    kind: 'notice',
    text: `At least ${rest.length} more questions wait in the inboxes of ${someOf(rest.map(({ to }) => to.id))}.`,
    next: 'Read them there. To have one answered, call team with action "ask", its department, and its text as brief.',
  });
}

/** The lead is not notified of a question that it wrote or routed, or of a department's note to itself. */
function isNews({ isRouted, isExplicit, asker, to }: Question, worker: string | undefined): boolean {
  if (isRouted || asker?.layer === 'management') return false;
  return asker ? asker.id !== to.id : isExplicit || to.id !== worker;
}

function tellOf(change: Change, { id, asker, to, text }: Question, worker: string | undefined): void {
  const guess = asker || worker === to.id ? undefined : worker;
  const who = asker?.id ?? `An entry that names no department${guess ? `, found after the turn of ${guess},` : ''}`;
  const call = `call team with action "ask"${guess ? `, from "${guess}"` : ''} and node "${id}"`;
  change.tell({
    kind: 'notice',
    department: asker?.id,
    text: `${who} asks ${to.id}: ${abridged(text, questionShown)}`,
    next:
      to.layer === 'management'
        ? `To answer it, ${call}, with your answer as brief.`
        : `Nothing was started. To have ${to.id} answer it, ${call}.`,
  });
}

/** Finds an open question by its id. Throws if no inbox has it. */
export async function questionNamed(folder: TeamFolder, id: string): Promise<Question> {
  for (const department of await folder.activeDepartments()) {
    // One inbox that cannot be read must not hide the questions in the others.
    const found = (await questionsTo(folder, department).catch(() => [])).find((question) => question.id === id);
    if (found) return found;
  }
  throw new Refusal('not_found', `No inbox has the open question ${id}.`, {
    next: 'It may have been answered, or edited.',
  });
}

/**
 * Finds the open question whose text matches `text`, with or without the "X asks Y" prefix of the lead's notice.
 * If `asker` is given, questions from other departments are skipped.
 */
export async function questionLike(
  folder: TeamFolder,
  to: Department,
  text: string,
  asker: Department | undefined,
): Promise<Question | undefined> {
  const wanted = fold(text);
  return (await questionsTo(folder, to)).find(
    (each) =>
      wanted !== '' &&
      [each.text, `${each.asker?.id} asks ${to.id} ${each.text}`].some((form) => fold(form) === wanted) &&
      (!asker || !each.asker || each.asker.id === asker.id),
  );
}

export async function closeQuestion({ files, language }: TeamFolder, to: Department, id: string): Promise<void> {
  await editFile(files, to.paths.inbox, ({ text }) =>
    withDone(text, (entry) => questionIn(entry, to.id)?.id === id, language),
  );
}

async function questionsTo(folder: TeamFolder, to: Department): Promise<Question[]> {
  const entries = (await folder.inbox(to.id)).flatMap((entry) => questionIn(entry, to.id) ?? []).slice(-questionsKept);
  const all = entries.length > 0 ? await folder.activeDepartments() : [];
  return entries.map((entry) => ({ ...entry, to, asker: senderNamed(entry.from ?? '', all) }));
}

/** Reads "dev", "开发部" and "Development (dev)" alike. */
function senderNamed(typed: string, all: Department[]): Department | undefined {
  const words = [typed, ...typed.split(/[^\p{L}\p{N}_-]+/u)].map((word) => catalogueId(word) ?? fold(word));
  const named = (word: string): Department | undefined =>
    all.find(({ id, name }) => word !== '' && [fold(id), fold(name)].includes(word));
  return words.map(named).find(Boolean);
}
