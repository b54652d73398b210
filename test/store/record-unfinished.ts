// Kills a supervisor in the middle of every kind of work, and writes its database as the current format's fixture.
import { cpSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../../bin/bundle.js';
import { Client } from '../../src/client/client.ts';
import { locateHome } from '../../src/settings/home.ts';
import { describeInstall } from '../../src/settings/install.ts';
import { currentFormat } from '../../src/store/migrations.ts';
import { openBoss } from '../support/boss.ts';
import { membersNamed, roundWhen, seatIn } from '../support/meeting.ts';
import { plainOffice } from '../support/plain-office.ts';
import { scriptedSeat } from '../support/sandbox.ts';
import { newNode, teamIn } from '../support/team.ts';
import { dump, withStandIns } from './dump.ts';

await using office = await plainOffice({ max_running: 3 });
const { env, project, home } = office;
const boss = await openBoss({ env: { ...env, SEATMUX_HOST_SESSION_ID: 'chat' }, cwd: project });
const person = new Client({ home: locateHome(env), install: describeInstall(root), env, caller: { kind: 'user' } });
const pause = '[[run true]]';

const archived = await boss.run('[[say Old.]]');
await person.request('archive_seat', { invocation_id: archived.invocation_id, archived: true });
const first = await boss.run('[[say First.]]', { title: 'First' });
const named = await boss.run('[[say Second.]]', { session_id: first.session_id });
await person.request('rename_seat', { invocation_id: named.invocation_id, name: 'Builder' });
const running = await boss.start(`${pause} [[say Third.]]`, { session_id: first.session_id });
await boss.prompt(running);
const note = { request_id: 'note', message: '[[say Heard.]]', when: 'after' };
await person.request('message_seat', { invocation_id: running.invocation_id, ...note });

const meet = async (request) =>
  (
    await boss.call('run_round', {
      cwd: project,
      members: membersNamed('ann', 'bob', 'cat'),
      prompt: 'Which?',
      ...request,
    })
  ).round;
const underReview = await meet({ review: true, seats: ['ann'], instructions: { ann: '[[say This.]]' } });
await roundWhen(boss, underReview, ({ reason }) => reason === 'review_needed');
const serial = await meet({ order: 'serial', seats: ['ann', 'bob', 'cat'], instructions: { bob: pause } });
await roundWhen(boss, serial, (round) => seatIn(round, 'bob').prompts);

function configure({ providers }) {
  const scripted = { protocol: 'acp', command: scriptedSeat, ...providers.scripted };
  writeFileSync(join(home, '.seatmux/config.json'), JSON.stringify({ max_running: 3, providers: { scripted } }));
}
const team = await teamIn({ ...office, boss, configure }, 'lead,do,review');
team.next(pause);
await boss.prompt((await team.call('dispatch', { department: 'do', node: 'one', ...newNode })).node.turn);
const queued = await boss.start('[[say Queued.]]', { queue: true });
const night = { manager_session_id: 'night', keep_going: true, queue: true };
const goesOn = await boss.start('[[say Verdict: pass]]', { ...night, review: 'scripted' });
const dependant = await boss.start('[[say Afterwards.]]', { ...night, after: [goesOn.invocation_id] });

boss.pause();
process.kill((await person.request('status', {})).supervisor.pid, 'SIGKILL');
await boss.close();
person.close();

const folder = new URL(`../../fixtures/formats/unfinished/${currentFormat}/`, import.meta.url);
const ids = { archived, first, running, queued, underReview, serial, goesOn, dependant };
const stored = Object.entries(ids).map(([name, each]) => [name, each.invocation_id ?? each.round_id]);
rmSync(folder, { recursive: true, force: true });
mkdirSync(folder, { recursive: true });
cpSync(join(project, 'docs'), new URL('team/docs', folder), { recursive: true });
writeFileSync(new URL('seatmux.sql', folder), withStandIns(await dump(join(home, '.seatmux/seatmux.db')), office));
writeFileSync(new URL('ids.json', folder), JSON.stringify(Object.fromEntries(stored)));
