// `staff` and `ask`: read-only tasks whose answers reach the lead like those of any other task.
import type { Caller } from '../../core/caller.ts';
import { logFailure } from '../../core/log.ts';
import { answerId, type Messages } from '../../core/tasks/messages.ts';
import { Refusal } from '../../protocol/refusal.ts';
import type { Params } from '../../protocol/requests.ts';
import type { TaskRecord } from '../../store/tasks.ts';
import type { Errand } from '../../store/teams.ts';
import { titleFrom } from '../../text/title.ts';
import { required } from './advance.ts';
import type { Change } from './change.ts';
import type { DepartmentSeats } from './department-seats.ts';
import type { Department } from './files/team-folder.ts';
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

  /** A question goes straight to the department's inbox, and its answer to the asker's. */
  async ask(change: Change, caller: Caller, request: Params<'team'>): Promise<void> {
    const { folder, words } = await change.files();
    const question = required(request.brief, 'brief', 'Give the question.');
    const department = await folder.department(required(request.department, 'department', 'Name whom to ask.'));
    const asker = await folder.department(request.from ?? 'lead');
    const title = request.title ?? titleFrom(question, (text) => text);
    const topic = `question-${change.record.requests.at(-1)}`;
    await folder.addToInbox(department.id, {
      kind: 'task',
      title,
      fields: [
        ['node', topic],
        ['from', asker.id],
        ['question', question],
      ],
    });
    if (department.layer === 'management') return;
    await this.send(change, caller, {
      department,
      title,
      text: words.t('New task: {name} has a question, the last in {inbox}. Answer it, and change nothing.', {
        name: asker.name,
        inbox: department.paths.inbox,
      }),
      question: { topic, title, asker: asker.id },
    });
  }

  /** Does nothing for a task that is not an errand. */
  async takeEnd(change: Change, { id, session_id, status }: TaskRecord): Promise<void> {
    const errand = change.errands.find(({ task_id }) => task_id === id);
    change.errands = change.errands.filter((each) => each !== errand);
    if (!errand || status !== 'succeeded') return;
    if (session_id) change.record.unwritten[errand.department] = session_id;
    await this.passOnAnswer(change, errand).catch(logFailure);
  }

  private async passOnAnswer(change: Change, { task_id, department, question }: Errand): Promise<void> {
    if (!question) return;
    const { folder } = await change.files();
    const { output } = await this.messages.page(answerId(task_id), 0, longestAnswer);
    await folder.closeEntries(department, question.topic);
    await folder.addToInbox(question.asker, {
      kind: 'report',
      title: question.title,
      fields: [
        ['from', department],
        ['answer', output],
      ],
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
    if ([...change.errands, ...working].some((each) => each.department === id))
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
