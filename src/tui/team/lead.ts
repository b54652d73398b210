// What the person does as a team's lead.
import { newId } from '../../protocol/ids.ts';
import type { Params } from '../../protocol/requests.ts';
import { markSchema, type Board, type Mark, type NodeState, type TeamNode } from '../../protocol/team.ts';
import { t, type Phrase } from '../../text/words.ts';
import type { Room } from '../room.ts';
import { askToConfirm } from '../sheets/confirm.ts';
import { asOptions, ChoiceField, TextField, type Option } from '../sheets/fields.ts';
import { Form, needed, openForm, type FormOptions } from '../sheets/form.ts';
import { turnsOn } from './pipeline.ts';
import type { Place } from './place.ts';
import { showReply, tryTo } from './replies.ts';
import { markWord, purposeWord } from './wording.ts';

type Order = Omit<Params<'team'>, 'request_id' | 'cwd'>;

const advances: Partial<Record<NodeState, [title: Phrase, placeholder: Phrase]>> = {
  held: ['Accept what was written outside the limits of {node}', 'Why are these writes accepted?'],
  test_failed: ['Send {node} back to its producer', 'Your judgement, if any'],
  test_passed: ['Advise the release of {node}', 'Your judgement, if any'],
};

const markOptions = (marks: Mark[]): Option<Mark>[] => marks.map((mark) => [mark, markWord(mark)]);

export class Lead {
  constructor(
    private readonly room: Room,
    private readonly place: Place,
    private readonly board: Board,
  ) {}

  newNode(): void {
    this.draft(`new node ${this.departmentIds}`, () => {
      const name = new TextField('Node', { placeholder: t('A short name, such as login-form') });
      const brief = new TextField('Brief', { isLong: true, placeholder: t('What should be done?') });
      const exit = new TextField('Exit', { placeholder: t('Where will you see the result?') });
      const paths = new TextField('Failure paths', { isLong: true, placeholder: t('One to three, a line each') });
      const marks = new ChoiceField('Marks', markOptions(markSchema.options), undefined, new Set());
      const [department, purpose] = [this.departmentField(), purposeField()];
      return {
        title: t('A new node'),
        fields: [name, brief, exit, paths, marks, department, purpose],
        verb: 'dispatch',
        submit: () => {
          const node = needed(name.value, t('Give the node a name.')).toLowerCase();
          const isTaken = this.place.list.items.some((item) => item.node?.node === node);
          return this.order(t('Dispatched {node}.', { node }), {
            action: 'dispatch',
            node: needed(isTaken ? undefined : node, t('There is a node {node} already.', { node })),
            brief: needed(brief.value, t('The brief is empty.')),
            acceptance_exit: needed(exit.value, t('Say where you will see the result.')),
            failure_paths: needed(paths.value, t('Give one to three ways to fail.')).split(/\s*\n\s*/),
            marks: marks.picked,
            department: department.value,
            purpose: purpose.value,
          });
        },
      };
    });
  }

  dispatch(target: TeamNode): void {
    const { node, state } = target;
    this.draft(`dispatch ${node} ${state} ${this.departmentIds}`, () => {
      const isForAudit = state === 'ready_for_test' || state === 'experience_passed';
      const [department, purpose] = [this.departmentField(isForAudit ? 'audit' : 'execution'), purposeField()];
      // A stopped node defaults to the department that last worked on it. A held node can go to no other.
      const [last] =
        state === 'held' || state === 'blocked' ? turnsOn(target, this.board, this.room.state.newestFirst) : [];
      if (last?.department) department.set(last.department);
      const brief = new TextField('Brief', { isLong: true, placeholder: t('Anything to add to its brief') });
      return {
        title: t(state === 'held' ? 'Have the writes outside the limits of {node} undone' : 'Dispatch {node}', {
          node,
        }),
        fields: [department, brief, purpose],
        verb: 'dispatch',
        submit: () =>
          this.order(t('Dispatched {node}.', { node }), {
            action: 'dispatch',
            node,
            department: department.value,
            brief: brief.value,
            purpose: purpose.value,
          }),
      };
    });
  }

  advance({ node, state, turn }: TeamNode): void {
    const [title, placeholder] = (!turn && advances[state]) || [
      turn || state === 'blocked' ? 'Have the report on {node} read' : 'Advance {node}',
      'Your judgement, if any',
    ];
    this.draft(`advance ${node} ${title}`, () => {
      const brief = new TextField('Message', { isLong: true, placeholder: t(placeholder) });
      return {
        title: t(title, { node }),
        fields: [brief],
        verb: 'advance',
        submit: () =>
          this.order(t('Advanced {node}.', { node }), {
            action: 'advance',
            node,
            brief: state === 'held' ? needed(brief.value, t('Write something first.')) : brief.value,
          }),
      };
    });
  }

  unmark({ node, marks }: TeamNode): void {
    const { room, board } = this;
    const mark = new ChoiceField('Marks', markOptions(marks));
    const submit = async (): Promise<void> => {
      const reply = await room.link.request('unmark', { cwd: board.cwd, node, mark: mark.value! });
      showReply(room, t('The mark is removed.'), reply);
    };
    const title = t('Remove a mark from {node}, and the checks that it adds', { node });
    room.open(new Form(room, { title, fields: [mark], verb: 'remove', submit }));
  }

  staff(): void {
    const { room } = this;
    askToConfirm(room, {
      title: t('Bring the departments on duty?'),
      lines: [t('Each takes one read-only turn, in which it reports its job, its open work and its questions.')],
      verb: 'start',
      run: () => tryTo(room, t('Not staffed'), this.order(t('Called on duty.'), { action: 'staff' })),
    });
  }

  /** Part of a draft's name, so that a draft is not reopened after the departments that it offers have changed. */
  private get departmentIds(): string {
    return this.board.departments.map(({ id }) => id).join();
  }

  private departmentField(likeliest = 'execution'): ChoiceField<string> {
    const able = this.board.departments.filter(({ layer }) => layer !== 'management');
    const ids = able.map(({ id }) => id);
    return new ChoiceField('Department', asOptions(ids), able.find(({ layer }) => layer === likeliest)?.id);
  }

  private draft(name: string, make: () => FormOptions): void {
    openForm(this.room, `${this.board.team_id} ${name}`, make);
  }

  private async order(done: string, order: Order): Promise<void> {
    const { room, place, board } = this;
    const reply = await room.link.request('team', { request_id: newId(), cwd: board.cwd, ...order });
    if (reply.node) place.follow(board.team_id, reply.node.node);
    showReply(room, done, reply);
  }
}

const purposeField = (): ChoiceField<Order['purpose']> =>
  new ChoiceField<Order['purpose']>('Purpose', [
    [undefined, t('its own job')],
    ['design', purposeWord('design')],
    ['feasibility', purposeWord('feasibility')],
  ]);
