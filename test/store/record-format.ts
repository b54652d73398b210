// Uses the product until its home holds every kind of record, and writes that home as the current format's fixture.
import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../../bin/bundle.js';
import { Client } from '../../src/client/client.ts';
import { locateHome } from '../../src/settings/home.ts';
import { describeInstall } from '../../src/settings/install.ts';
import { currentFormat } from '../../src/store/migrations.ts';
import { openBoss } from '../support/boss.ts';
import { runCommand } from '../support/command.ts';
import { holdRound, membersNamed, roundWhen } from '../support/meeting.ts';
import { plainOffice } from '../support/plain-office.ts';
import { png } from '../support/png.ts';
import { scriptedSeat } from '../support/sandbox.ts';
import { newNode, runnable, teamIn } from '../support/team.ts';
import { dump, withStandIns } from './dump.ts';

await using office = await plainOffice({
  machines: { near: { via: ['env'], max_running: 2, env: { LANG: 'C' }, providers: { spare: { env: { A: 'b' } } } } },
  notify_command: ['true'],
  mouse: false,
  layout: 'single',
  keys: { 'seat.cancel': 'ctrl-x' },
  max_running: 4,
  approvals: 'either',
  allow_host_cli: true,
  keep_warm_seconds: 60,
  language: 'en',
  orchestration: 'parallel',
  meeting_members: ['scripted', 'scripted'],
  providers: {
    codex: { enabled: false, tier: 'ask', env: { RUST_LOG: 'error' } },
    spare: { protocol: 'acp', command: scriptedSeat, models: ['small'], task: { model: 'small' } },
  },
  posts: { 'worker-easy': { provider: 'spare' } },
  projects: {
    '/': {
      allow: ['test -f c.txt'],
      check: 'test -f c.txt',
      land: { squash: true },
      worktree: { setup: 'echo set up >>README.md' },
    },
  },
});
const options = { env: office.env, cwd: office.project };
const json = async (...args) => JSON.parse((await runCommand([...args, '--json'], options)).stdout);
const boss = await openBoss({ ...options, env: { ...office.env, SEATMUX_HOST_SESSION_ID: 'chat' } });

const first = await boss.start(
  '[[think Hm.]] [[plan x Read | > Write]] [[context 1200]] [[write a.txt 你好]] [[run exit 2]] [[ask Which? | A | B]] [[say Status: partial\nNot covered: B]]',
  {
    title: '修复 login',
    role: 'worker',
    provider_options: { model: 'large' },
    expected_seconds: 60,
    manager_model: 'a-model',
  },
);
await boss.call('answer_prompt', { ...(await boss.prompt(first)).ids, decision: 'allow' });
await boss.call('answer_prompt', { ...(await boss.prompt(first)).ids, answers: { 'Which?': 'A' } });
const { session_id, message_id } = await boss.result(first);
await boss.run('[[write b.txt x]] [[say Read only.]]', { session_id, access: 'read', forward: [message_id] });
const images = [join(office.home, 'shot.png')];
writeFileSync(images[0], png());
const output_schema = { type: 'object', required: ['bugs'] };
await boss.run('[[say {"bugs":2}]]', { session_id, fork: true, images, output_schema });
await boss.run('[[say Two.]]', { output_schema });
await boss.run('[[fail 429]]');
await boss.run('[[fail 401]]', { provider: undefined, seat: 'worker-easy' });
const built = await boss.run('[[write c.txt x]]', { worktree: true, check: 'test -f c.txt' });
await boss.result(await boss.call('worktree', { action: 'land', invocation_id: built.invocation_id }));
const reviewed = {
  review: 'scripted',
  attempts: 2,
  keep_going: true,
  max_tokens: 10_000,
  after: [built.invocation_id],
};
await boss.run('[[say Too short.\nVerdict: fail]]', reviewed);
await boss.run('[[say Costly.]]', { max_cost_usd: 0.0001 });
await boss.run('[[fail 402]]', { provider: 'spare', machine: 'near' });
const steered = await boss.start('[[run true]]');
await boss.prompt(steered);
await boss.call('steer', { invocation_id: steered.invocation_id, message: '[[say Steered.]]' });
await boss.result(steered);

const { group_id, round } = await boss.call('run_round', {
  title: 'Which cache?',
  cwd: office.project,
  members: membersNamed('ann', 'bob', 'cat'),
  review: true,
  prompt: 'Which?',
  seats: ['ann', 'bob', 'cat'],
  instructions: { ann: '[[say This.]]', bob: '[[say That.]]', cat: '[[fail 500]]' },
  forward: [message_id],
});
await roundWhen(boss, round, ({ reason }) => reason === 'review_needed');
await boss.call('decide_answers', { round_id: round.round_id, decisions: { ann: 'publish', bob: 'private' } });
await roundWhen(boss, round);
await boss.call('run_round', { group_id, prompt: 'This, then.', images });
await holdRound(boss, { group_id, prompt: 'Sure?', seats: ['cat'], instructions: { cat: '[[fail 500]]' } });
await boss.call('handover', { release: true, note: 'Carry on.' });
await boss.run('[[say half]] [[tty out of memory]] [[exit 3]]');
const cancelled = await boss.start('[[run true]]');
await boss.prompt(cancelled);
await boss.call('cancel', { id: cancelled.invocation_id });
await json('run', 'scripted', '[[say From the shell.]]');
const unreceived = await boss.start('[[say Not yet received.]]');
await json('wait', unreceived.invocation_id);

const teamProject = join(office.root, 'team');
execFileSync('git', ['clone', '-q', office.project, teamProject], options);
const lead = await openBoss({ ...options, env: { ...office.env, SEATMUX_HOST_SESSION_ID: 'lead' } });
function configure({ providers }) {
  const file = join(office.home, '.seatmux/config.json');
  const settings = JSON.parse(readFileSync(file, 'utf8'));
  Object.assign(settings.providers, { crew: { protocol: 'acp', command: scriptedSeat, ...providers.scripted } });
  writeFileSync(file, JSON.stringify(settings));
}
const team = await teamIn({ ...office, boss: lead, project: teamProject, configure }, 'lead,do,review', {
  providers: { do: 'crew', review: 'crew' },
});
await team.turn('do', 'greet', { files: { 'src/app.js': '' }, ...runnable }, { ...newNode, marks: ['runnable'] });
await team.turn('do', 'count', { files: { 'docs/collaboration/README.txt': 'Not its own.' } }, newNode);
await team.turn('do', 'later', {}, newNode);
const install = describeInstall(root);
const person = new Client({ home: locateHome(office.env), install, env: office.env, caller: { kind: 'user' } });
await person.request('shelve_node', { request_id: 'later', cwd: teamProject, node: 'later', how: 'postpone' });
person.close();
await team.turn(
  'do',
  'unsure',
  { front: { status: 'partial' } },
  { ...newNode, auto_advance: true },
  '[[say So it is.]]',
);
const { board } = await team.call('board');
await lead.close();

const cards = (await json('ls', '--limit', '100')).filter((card) => card.invocation_id);
const tasks = await Promise.all(cards.map((task) => json('show', task.invocation_id)));
const kept = {
  board,
  minutes: await json('export', group_id, '--private'),
  cooldowns: await json('cooldown'),
  offers: (await boss.call('handover')).waiting,
  worktree: built.worktree,
};
// A search brings the index up to date.
await json('search', 'login');
const cutOff = await boss.start('[[run true]] Cut off.');
await boss.prompt(cutOff);
const { conversations } = await boss.call('list');
process.kill((await json('status')).supervisor.pid, 'SIGKILL');
await boss.close();

const folder = new URL(`../../fixtures/formats/${currentFormat}/`, import.meta.url);
const write = (name, text) => writeFileSync(new URL(name, folder), withStandIns(text, office));
rmSync(folder, { recursive: true, force: true });
mkdirSync(folder);
cpSync(join(teamProject, 'docs'), new URL('team/docs', folder), { recursive: true });
write('seatmux.sql', await dump(join(office.home, '.seatmux/seatmux.db')));
write('config.json', readFileSync(join(office.home, '.seatmux/config.json'), 'utf8'));
write(
  'expected.json',
  JSON.stringify({ tasks, conversations, ...kept, unreceived: unreceived.invocation_id, cutOff: cutOff.invocation_id }),
);
