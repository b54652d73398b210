import { expect, test } from 'vitest';
import { MeetingsView } from '../../src/tui/meetings/meetings-view.tsx';
import { ChoiceField, TextField } from '../../src/tui/sheets/fields.ts';
import { Form } from '../../src/tui/sheets/form.ts';
import { TeamView } from '../../src/tui/team/team-view.tsx';

test('Team needs the person for each gate, and for each node that stopped with no seat on it', () => {
  let push;
  const view = new TeamView({
    cwd: '/',
    state: { tasks: new Map() },
    link: { watchTeams: (_, listener) => (push = listener) },
    changed() {},
  });
  const node = (name, state, turn) => ({ node: name, title: name, state, turn, marks: [], updated_at: 1 });
  const board = (team_id, nodes, gates = []) => ({ team_id, cwd: `/${team_id}`, departments: [], nodes, gates });
  const gate = (gate_id, topic, name) => ({ gate_id, topic, node: name, card: {}, opened_at: 2 });
  push(
    board(
      'one',
      [node('done', 'next_node'), node('idle', 'in_progress')],
      [gate('g1', 'team'), gate('g2', 'release', 'done')],
    ),
  );
  push(board('two', [node('busy', 'blocked', { status: 'working' }), node('stuck', 'held')]));
  expect(view.needs.map(({ title, look }) => `${look.glyph} ${title}: ${look.word}`)).toEqual([
    '◆ A change to the team: Confirm a change to the team',
    '◆ done: Release it',
    '! stuck: held',
  ]);
  const hintsAt = ({ id }) => {
    view.reveal(id);
    return view
      .keys()
      .flatMap((binding) => (binding.isOn() && /approve|dispatch/.test(binding.hint) ? binding.hint : []));
  };
  expect(view.needs.map(hintsAt)).toEqual([['approve'], ['approve'], ['dispatch']]);
});

test('Meetings needs the person once for each meeting with answers to review', () => {
  const meeting = (group_id, ...statuses) => [
    group_id,
    { group_id, title: group_id, last_round: { seats: statuses.map((status) => ({ seat_id: 'a', status })) } },
  ];
  const meetings = new Map([meeting('quiet', 'succeeded'), meeting('cache', 'pending_review', 'pending_review')]);
  expect(new MeetingsView({ state: { meetings } }).needs).toMatchObject([
    { id: 'cache', look: { glyph: '◆', word: '2 answers to review' } },
  ]);
});

test('a form is dirty only while it holds text that the person typed', () => {
  const [given, folded] = [new TextField('Folder', { value: '/code' }), new TextField('Brief')];
  const form = new Form({}, { fields: [given, ChoiceField.yesOrNo('Land')], more: { fields: [folded] } });
  expect(form.isDirty).toBe(false);
  folded.press({ name: 'a', text: 'a' });
  expect(form.isDirty).toBe(true);
  folded.box.replace(' ');
  expect(form.isDirty).toBe(false);
});
