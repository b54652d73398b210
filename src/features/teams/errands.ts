// Errands are read-only tasks: `staff`, `ask`, and a replaced seat's handoff.
// Their answers reach the lead like those of any other task.
import type { Caller } from '../../core/caller.ts';
import { answerId, type Messages } from '../../core/tasks/messages.ts';
import { Refusal, troubleOf } from '../../protocol/refusal.ts';
import type { Params } from '../../protocol/requests.ts';
import type { TaskRecord } from '../../store/tasks.ts';
import type { Errand } from '../../store/teams.ts';
import { titleFrom } from '../../text/title.ts';
import { required } from './advance.ts';
import type { Change } from './change.ts';
import type { DepartmentSeats } from './department-seats.ts';
import { questionPrefix } from './files/question-entry.ts';
import type { Department, TeamFolder } from './files/team-folder.ts';
import { askForHandoff, takeHandoff, type Farewell } from './handoffs.ts';
import { closeQuestion, questionLike, questionNamed, type Question } from './questions.ts';
import { greeting } from './wake-up.ts';

const longestAnswer = 20_000;

type NewErrand = Pick<Errand, 'question'> & { department: Department; title: string; text: string };

export class Errands {
  constructor(
    private readonly messages: Messages,
    private readonly seats: DepartmentSeats,
  ) {}

  async staff(change: Change, caller: Caller, named: string | undefined): Promise<void> {
    const { folder, words } = await change.files();
    const all = named === undefined ? await folder.departments() : [await folder.department(named)];
    const text = words.t(
      'Say your job, the phase of the project, your open work, what is in your inbox and your questions. Start nothing.',
    );
    for (const department of all.filter(({ layer, isRetired }) => layer !== 'management' && !isRetired))
      await this.send(change, caller, {
        department,
        title: words.t('{name} comes on duty', { name: department.name }),
        text,
      });
  }

  /** Adds a question to the department's inbox, unless it is there already. The answer goes to the asker's inbox. */
  async ask(change: Change, caller: Caller, request: Params<'team'>): Promise<void> {
    const { folder } = await change.files();
    const { node = '', brief } = request;
    const from = request.from === undefined ? undefined : await folder.department(request.from);
    if (node.startsWith(questionPrefix) && !change.has(node)) {
      const question = await questionNamed(folder, node);
      const asker = question.asker ?? from ?? (await folder.lead());
      if (question.to.layer !== 'management') return this.sendQuestion(change, caller, { ...question, asker }, brief);
      const answer = required(brief, 'brief', 'Give your answer.');
      return deliverAnswer(folder, question.to, { topic: node, title: question.title, asker: asker.id }, answer);
    }
    const text = required(brief, 'brief', 'Give the question.');
    const to = await folder.department(required(request.department, 'department', 'Name the department to ask.'));
    const known = await questionLike(folder, to, text, from);
    const asker = known?.asker ?? from ?? (await folder.department('lead'));
    const id = known?.id ?? `${questionPrefix}${change.record.requests.at(-1)}`.toLowerCase();
    if (!known)
      await folder.addToInbox(to.id, {
        kind: 'task',
        title: request.title ?? titleFrom(text, (text) => text),
        fields: [
          ['node', id],
          ['from', asker.id],
          ['question', text],
        ],
      });
    if (to.layer !== 'management')
      await this.sendQuestion(change, caller, { ...(known ?? (await questionNamed(folder, id))), asker });
  }

  /** Asks a replaced seat for its handoff, if one is needed. `old` is the department before the replacement. */
  requestHandoff(change: Change, old: Department): Promise<Farewell | undefined> {
    return askForHandoff(change, this.seats, old);
  }

  /** Does nothing for a task that is not an errand. */
  async takeEnd(change: Change, task: TaskRecord): Promise<void> {
    const errand = change.errands.find(({ task_id }) => task_id === task.id);
    change.errands = change.errands.filter((each) => each !== errand);
    if (!errand) return;
    const { department, question, is_former, is_handoff } = errand;
    const hasAnswered = task.status === 'succeeded';
    if (hasAnswered && task.session_id && !is_former) change.record.unwritten[department] = task.session_id;
    try {
      if (is_handoff) await takeHandoff(change, department, task, hasAnswered ? await this.answerOf(task) : '');
      if (!question || !hasAnswered) return;
      const { folder } = await change.files();
      await deliverAnswer(folder, await folder.department(department), question, await this.answerOf(task));
    } catch (error) {
      const text = `The answer of ${department} could not be passed on. ${troubleOf(error)}`;
      change.tell({ kind: 'notice', department, text, next: 'Tell the person.' });
    }
  }

  private async answerOf({ id }: TaskRecord): Promise<string> {
    return (await this.messages.page(answerId(id), 0, longestAnswer)).output;
  }

  /** The brief only points to the question, so that a department's words never become another's instructions. */
  private async sendQuestion(
    change: Change,
    caller: Caller,
    question: Required<Pick<Question, 'asker'>> & Question,
    remark?: string,
  ): Promise<void> {
    const { t } = (await change.files()).words;
    const { id, to, asker, title, line, text } = question;
    const brief = t('New task: {name} has a question, on line {line} of {inbox}. Answer it, and change nothing.', {
      name: asker.name,
      inbox: to.paths.inbox,
      line,
    });
    const addition = remark && remark.trim() !== text ? `\n\n${t('The lead adds:')} ${remark}` : '';
    await this.send(change, caller, {
      department: to,
      title,
      text: brief + addition,
      question: { topic: id, title, asker: asker.id },
    });
  }

  private async send(
    change: Change,
    caller: Caller,
    { department, title, question, ...errand }: NewErrand,
  ): Promise<void> {
    const { id } = department;
    const { t } = (await change.files()).words;
    const text = (isNew: boolean): string => greeting(department, isNew, t) + errand.text;
    const leaveToPerson = (cause?: string): void =>
      void (change.reply.paste ??= []).push({ department: id, line: text(!department.sessionId), cause });
    if (department.mode === 'manual') return leaveToPerson();
    const working = change.nodes.flatMap(({ turn }) => (turn?.status === 'working' ? turn : []));
    // A new seat must not start before the old one's handoff is in the file.
    if (change.record.handoffs?.[id] || [...change.errands, ...working].some((each) => each.department === id))
      return change.warn(`${id} is busy, and was not interrupted.`);
    try {
      const task_id = await this.seats.start(change, caller, { department, title, text });
      change.errands = [...change.errands, { task_id, department: id, question }];
      (change.reply.started ??= []).push({ department: id, invocation_id: task_id });
    } catch (error) {
      leaveToPerson(Refusal.from(error).message);
    }
  }
}

/** Delivers the answer before it closes the question, so that a failure between the two writes loses nothing. */
async function deliverAnswer(
  folder: TeamFolder,
  from: Department,
  question: NonNullable<Errand['question']>,
  answer: string,
): Promise<void> {
  await folder.addToInbox(question.asker, {
    kind: 'report',
    title: question.title,
    fields: [
      ['from', from.id],
      ['answer', answer],
    ],
  });
  await closeQuestion(folder, from, question.topic);
}
