import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { LocalMachine } from '../../src/process/local-machine.ts';
import { terminalProgram } from '../../src/providers/terminal-program.ts';
import { ProgramScreen } from '../../src/render/program-screen.ts';
import { planSeat } from '../../src/core/seats/seat-plan.ts';
import { SeatProcess } from '../../src/core/seats/seat-process.ts';
import { office } from '../support/office.ts';
import { living, pidsIn } from '../support/processes.ts';
import { sandbox } from '../support/sandbox.ts';
import { shareSupervisor } from '../support/shared-supervisor.ts';

shareSupervisor();

const shell = (script) => ['/bin/bash', '-c', script, 'bash', '{brief_file}'];
const tool = { provider: 'tool' };
const officeWith = (command) => office({ providers: { tool: { protocol: 'terminal', command } } });

test('a program reads its brief from a file, and its screen is the result', async () => {
  const script = `[ -t 0 ] && [ -t 1 ] && [ -t 2 ] && printf 'working\\r\\033[K\\033[32mgot\\033[0m '
    tail -n 1 "\${2#--from=}"; echo; echo "$1" >&2`;
  const { boss } = await officeWith([...shell(script), '--from={brief_file}']);
  const brief = `--help $(false) ${'宽 word '.repeat(60)}end`;
  const { status, output, session_id } = await boss.run(brief, tool);
  const [said, file] = output.split('\n');
  expect([status, said, session_id]).toEqual(['succeeded', `got ${brief}`, undefined]);
  await expect.poll(() => existsSync(file)).toBe(false);
});

test('a command with no placeholder finds its brief through the environment', async () => {
  const { boss } = await officeWith(['/bin/sh', '-c', 'tail -n 1 "$SEATMUX_BRIEF_FILE"']);
  expect((await boss.run('Count the files', tool)).output).toBe('Count the files');
});

test('another exit code fails the task, and the screen is kept', async () => {
  const { boss } = await officeWith(shell('echo half done; exit 7'));
  expect(await boss.run('Go', tool)).toMatchObject({
    status: 'failed',
    error: { code: 'provider_error', message: '/bin/bash exited with code 7.' },
    output: 'half done',
  });
});

test('a program that is killed has not succeeded', async () => {
  const { boss } = await officeWith(shell('kill -KILL $$'));
  expect((await boss.run('Go', tool)).error.message).toContain('SIGKILL');
});

test('a write in its first moment is among the changed files, and read access is only requested', async () => {
  const { boss } = await officeWith(shell('echo more >>README.md'));
  const started = await boss.start('Go', { ...tool, access: 'read' });
  expect(started.read_only).toBe('requested');
  expect((await boss.result(started)).files_changed).toEqual(['README.md']);
});

test('a program that asks where the cursor is gets an answer', async () => {
  const { boss } = await officeWith(shell(`stty -echo; printf 'a\\nbcd\\033[6n'; read -rd R at; echo " at \${at:2}"`));
  expect((await boss.run('Go', tool)).output).toBe('a\nbcd at 2;4');
});

test('cancel ends all that a program started', async () => {
  const script = `echo $$ >>../pids; set -m; (trap '' HUP TERM; echo $BASHPID >>../pids; exec sleep 600) & wait`;
  const { boss, project } = await officeWith(shell(script));
  const task = await boss.start('Go', tool);
  const pids = await pidsIn(join(project, '../pids'), 2);
  await boss.call('cancel', { id: task.invocation_id });
  expect([await living(pids), (await boss.look(task)).status]).toEqual([[], 'cancelled']);
});

test('what a program cannot do is refused', async () => {
  const { boss, configure } = await officeWith(shell('true'));
  const refusal = (more = {}) => boss.refusal('start_agent', boss.task('Go', { ...tool, ...more }));
  expect((await refusal({ provider_options: { model: 'big' } })).code).toBe('unsupported');
  configure({ providers: { tool: { protocol: 'terminal', command: shell('true'), tier: 'ask' } } });
  expect((await refusal()).code).toBe('tier_unsupported');
});

test('a flood keeps its end, and says that the rest is gone', async () => {
  const screen = new ProgramScreen(80, 24, () => {});
  // This is more unparsed data than xterm will buffer.
  for (let count = 0; count < 600; count++) screen.write(`${'x'.repeat(78)}\r\n`.repeat(1250));
  screen.write('the end');
  const lines = (await screen.text()).split('\n');
  expect([lines[0], lines.length, lines.at(-1)]).toEqual([expect.stringContaining('Only the last'), 5025, 'the end']);
});

async function seatRunning(script) {
  const { project, env, root } = await sandbox();
  const machine = new LocalMachine({ homeId: `terminal${process.pid}`, scratch: root });
  const command = shell(script);
  const member = { provider: terminalProgram('tool', command), settings: { env: {} }, command };
  const choice = {
    member,
    machine,
    executable: command[0],
    env,
    access: 'write',
    terms: { options: {}, launchTier: 'full' },
  };
  const seen = { terminal: '', outcome: undefined };
  const seat = await SeatProcess.start('seat', planSeat(choice, project, undefined), (event) => {
    if (event.type === 'terminal') seen.terminal += event.text;
    if (event.type === 'finished') seen.outcome = event.outcome;
  });
  onTestFinished(() => seat.child.end());
  return { seat, seen, project };
}

test('output streams while a program runs, and it can be resized and typed at', async () => {
  const { seat, seen } = await seatRunning(`printf 'Name? '; read name; echo "$name has $(stty size)"`);
  seat.thread.send('Go');
  await expect.poll(() => seen.terminal).toBe('Name? ');
  seat.child.resize(70, 20);
  seat.child.type('Ada\r');
  await seat.child.exited;
  expect(seen.outcome).toEqual({ status: 'succeeded', output: 'Name? Ada\nAda has 20 70' });
});

test('a program does not start before its brief is sent', async () => {
  const { seat, project } = await seatRunning('echo started >>log');
  expect(seat.child.isAlive()).toBe(false);
  writeFileSync(join(project, 'log'), 'snapshot\n');
  seat.thread.send('Go');
  await seat.child.exited;
  expect(readFileSync(join(project, 'log'), 'utf8')).toBe('snapshot\nstarted\n');
});
