// `staff` and `ask`: read-only tasks that change nothing, and whose answers reach the lead like any other's.
import { Refusal } from '../../protocol/refusal.ts';
import type { Params } from '../../protocol/requests.ts';
import type { TaskRecord } from '../../store/tasks.ts';
import type { Caller } from '../../core/caller.ts';
import { logFailure } from '../../core/log.ts';
import type { Supervisor } from '../../daemon/supervisor.ts';
import { answerId } from '../../core/tasks/messages.ts';
import { titleFrom } from '../../text/title.ts';
import { required } from './advance.ts';
import { Change, type Team } from './change.ts';
import { greeting, wake, type SeatParts } from './department-seats.ts';
import type { Department } from './files/team-folder.ts';
import type { Registry } from './registry.ts';
import type { Turns } from './turns.ts';

const longestAnswer = 20_000;

type Parts = SeatParts & Pick<Supervisor, 'messages'> & { registry: Registry; turns: Turns };

interface Errand {
  department: Department;
  title: string;
  text: string;
  onAnswer?(answer: string): Promise<void>;
}

export class Errands {
  constructor(private readonly parts: Parts) {}

  async staff(team: Team, change: Change, caller: Caller, named: string | undefined): Promise<void> {
    const { folder, words } = await change.files();
    const all = named === undefined ? await folder.departments() : [await folder.department(named)];
    const text = words.t(
      'Say your job, the phase of the project, your open work, what is in your inbox and your questions. Start nothing.',
    );
    for (const department of all.filter(({ layer, isRetired }) => layer !== 'management' && !isRetired))
      await this.send(team, change, caller, {
        department,
        title: words.t('{name} comes on duty', { name: department.name }),
        text,
      });
  }

  /** A question goes straight to the department's inbox, and its answer to the asker's. */
  async ask(team: Team, change: Change, caller: Caller, request: Params<'team'>): Promise<void> {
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
    await this.send(team, change, caller, {
      department,
      title,
      text: words.t('New task: {name} has a question, the last in {inbox}. Answer it, and change nothing.', {
        name: asker.name,
        inbox: department.paths.inbox,
      }),
      async onAnswer(answer) {
        await folder.closeEntries(department.id, topic);
        await folder.addToInbox(asker.id, {
          kind: 'report',
          title,
          fields: [
            ['from', department.id],
            ['answer', answer],
          ],
        });
      },
    });
  }

  private async send(team: Team, change: Change, caller: Caller, errand: Errand): Promise<void> {
    const { registry, turns } = this.parts;
    const { department, title } = errand;
    const { id } = department;
    const { t } = (await change.files()).words;
    const text = (isNew: boolean): string => greeting(department, isNew, t) + errand.text;
    const leaveToPerson = (cause?: string): void =>
      void (change.reply.paste ??= []).push({ department: id, line: text(!department.sessionId), cause });
    if (department.mode === 'manual') return leaveToPerson();
    if (
      turns.errandsOf(team).has(id) ||
      change.nodes.some(({ turn }) => turn?.department === id && turn.status === 'working')
    )
      return change.warn(`${id} is busy, and was not interrupted.`);
    try {
      const task = await wake(this.parts, change.record, caller, { department, title, text, access: 'read' });
      turns.errandsOf(team).add(id);
      (change.reply.started ??= []).push({ department: id, invocation_id: task.record.id });
      void task.ended
        .then((ended) => registry.exclusively(team, () => this.onEnd(team, errand, ended)))
        .catch(logFailure);
    } catch (error) {
      leaveToPerson(Refusal.from(error).message);
    }
  }

  private async onEnd(team: Team, errand: Errand, { id, session_id, status }: TaskRecord): Promise<void> {
    const { turns, messages } = this.parts;
    const change = new Change(team);
    turns.errandsOf(team).delete(errand.department.id);
    if (status === 'succeeded') {
      if (session_id) change.record.unwritten[errand.department.id] = session_id;
      await errand.onAnswer?.((await messages.page(answerId(id), 0, longestAnswer)).output).catch(logFailure);
    }
    await turns.storeAndGoOn(team, change);
  }
}
