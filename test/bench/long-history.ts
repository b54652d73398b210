import { join } from 'node:path';
import { newId } from '../../src/protocol/ids.ts';
import { saveMessage } from '../../src/store/messages.ts';
import { openHistory } from '../../src/store/migrations.ts';
import { newestTasks, saveTask } from '../../src/store/tasks.ts';
import { saveWorkspace } from '../../src/store/workspaces.ts';
import { answerId, briefId } from '../../src/core/tasks/messages.ts';
import { runCommand } from '../support/command.ts';
import { plainOffice } from '../support/plain-office.ts';
import { interleaved } from './measure.ts';
import { openRoom } from './room.ts';

const tasksInAChat = 50;
const historyMs = 80 * 24 * 3600_000;

/** An office whose history holds copies of one real task, spread over 80 days and all indexed for search. */
async function officeWith(count: number) {
  const office = await plainOffice();
  const run = (...args) => runCommand(args, { env: office.env, cwd: office.project });
  await office.boss.run('[[say done]]');
  await run('stop');
  const database = await openHistory(join(office.home, '.seatmux/seatmux.db'));
  const [model] = await newestTasks(database, 1);
  for (let made = 0; made < count; made += tasksInAChat) {
    const workspace = { id: newId(), owner: `boss:${made}`, host: 'test-host', created_at: made, updated_at: made };
    const copies = Array.from({ length: tasksInAChat }, (_, index) => {
      const id = newId();
      const at = Math.round(model.created_at - historyMs * (1 - (made + index) / count));
      const task = {
        ...model,
        created_at: at,
        started_at: at,
        ended_at: at,
        id,
        request_id: id,
        seat_id: id,
        session_id: id,
        workspace_id: workspace.id,
        title: `Task ${made + index}`,
        unread: false,
      };
      return [
        saveTask(task),
        ...saveMessage(briefId(id), `Mend the login, part ${made + index}.`, id),
        ...saveMessage(answerId(id), 'done', id),
      ];
    });
    await database.write([saveWorkspace(workspace), ...copies.flat()]);
  }
  await database.close();
  await run('search', 'login');
  return Object.assign(office, { run });
}

export async function* longHistory() {
  await using large = await officeWith(100_000);
  await using small = await officeWith(100);
  const compared = (what: string, act, prepare?) =>
    interleaved(
      `100,000 tasks in history / 100: ${what}`,
      1.5,
      { ours: () => act(large), baseline: () => act(small) },
      prepare,
    );

  const stop = (side) => (side === 'ours' ? large : small).run('stop');
  yield await compared('start-up', ({ boss }) => boss.call('list', { limit: 1 }), stop);
  for (const office of [large, small]) office.session_id = (await office.boss.run('x')).session_id;
  yield await compared('dispatch', ({ boss, session_id }) => boss.run('x', { session_id }));
  yield await compared('list', ({ boss }) => boss.call('list'));
  yield await compared('opening the control room', async (office) => {
    await using room = openRoom(office);
    await room.shows(/Task \d+|\d+ done and read/);
  });
}
