import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { holdRound, membersNamed, promptOf, roundWhen, seatIn } from '../support/meeting.ts';
import { spawnMcpServers } from '../support/office.ts';
import { officeOnSmallDisk } from './small-disk.ts';
import { stopSupervisor } from '../support/supervisor.ts';

spawnMcpServers();

describe('a full disk', () => {
  test('refuses new work, still gives history and a running task’s answer, and passes', async (context) => {
    const { boss, fill, free, project, script, supervisorPid } = await officeOnSmallDisk(context);
    const earlier = await boss.run('[[say earlier]]');
    const running = await boss.start('[[ask Go? | A | B]] [[say not lost]]');
    const prompt = await boss.prompt(running);
    const pid = await supervisorPid();
    fill();

    const refusal = { code: 'state_write_failed', message: expect.stringContaining('disk is full') };
    expect(await boss.refusal('start_agent', boss.task('x'))).toMatchObject(refusal);
    const meeting = { members: membersNamed('a', 'b'), seats: ['a'], cwd: project, prompt: 'x' };
    expect(await boss.refusal('run_round', meeting)).toMatchObject(refusal);
    expect((await boss.result(earlier)).output).toBe('earlier');
    await boss.call('answer_prompt', { ...prompt.ids, answers: { 'Go?': 'A' } });
    expect(await boss.result(running)).toMatchObject({ status: 'failed', error: refusal, output: 'not lost' });

    free();
    expect((await boss.run('[[say again]]')).output).toBe('again');
    expect(await supervisorPid()).toBe(pid);
    await stopSupervisor({ script, supervisorPid });
    expect(await boss.result(running)).toMatchObject({ status: 'failed', output: 'not lost' });
  });

  test('lets nothing run on a yes that it cannot record, and the prompt stays open', async (context) => {
    const { boss, fill, free, project, decisions } = await officeOnSmallDisk(context);
    const task = await boss.start('[[ask Go? | A | B]] [[write edited text]] [[run touch ran]]');
    const made = () => ['edited', 'ran'].filter((name) => existsSync(join(project, name)));
    const question = await boss.prompt(task);
    fill();
    await boss.call('answer_prompt', { ...question.ids, answers: { 'Go?': 'A' } });

    // The tier's automatic approval cannot be stored either, so the edit opens a prompt.
    const edit = await boss.prompt(task);
    expect(edit.tool_input).toContain('edited');
    const yes = { ...edit.ids, decision: 'allow' };
    expect((await boss.refusal('answer_prompt', yes)).code).toBe('state_write_failed');
    expect([(await boss.look(task)).status, made()]).toEqual(['running', []]);

    free();
    await boss.call('answer_prompt', yes);
    await boss.call('answer_prompt', { ...(await boss.prompt(task)).ids, decision: 'allow' });
    expect([(await boss.result(task)).status, made()]).toEqual(['succeeded', ['edited', 'ran']]);
    expect(await decisions(task)).toMatchObject([{ decision: 'allow' }, { decision: 'allow' }]);
  });

  test('ends a round, and once there is room its answers are on the record and the meeting goes on', async (context) => {
    const office = await officeOnSmallDisk(context);
    const { boss, fill, free, project } = office;
    const { group_id, round } = await boss.call('run_round', {
      members: membersNamed('a', 'b'),
      seats: ['a', 'b'],
      cwd: project,
      prompt: 'Views?',
      instructions: { a: '[[ask Go? | A | B]] [[say of a]]', b: '[[say of b]]' },
    });
    const ids = promptOf(await roundWhen(boss, round, (now) => seatIn(now, 'a').prompts), 'a');
    const look = async () => (await boss.call('wait', { ids: [round.round_id], wait_seconds: 0 })).rounds[0];
    await expect.poll(async () => seatIn(await look(), 'b').status).toBe('succeeded');
    fill();
    await boss.call('answer_prompt', { ...ids, answers: { 'Go?': 'A' } });
    const told = await roundWhen(boss, round);
    expect(told).toMatchObject({ status: 'failed', error: { code: 'state_write_failed' } });

    free();
    const next = await holdRound(boss, { group_id, seats: ['b'], prompt: 'And now?' });
    expect(next.status).toBe('finished');
    const read = () => boss.call('read_conversation', { conversation_id: group_id });
    const { messages } = await read();
    expect(JSON.stringify(messages)).toMatch(/of b[^]*And now\?/);
    await stopSupervisor(office);
    expect((await read()).messages).toEqual(messages);
  });

  test('keeps a supervisor from starting, with the cause, and harms no history', async (context) => {
    const office = await officeOnSmallDisk(context);
    const { boss, fill, free } = office;
    const earlier = await boss.run('[[say earlier]]');
    await stopSupervisor(office);
    fill();
    expect(await boss.refusal('list')).toMatchObject({
      code: 'supervisor_unavailable',
      next: expect.stringContaining('space'),
    });
    free();
    expect((await boss.result(earlier)).output).toBe('earlier');
  });
});

describe('a read-only home', () => {
  test.for(['.', 'logs', 'supervisor.lock'])('is refused with the path, where %s is', async (name, context) => {
    const office = await officeOnSmallDisk(context);
    const { boss, makeReadOnly, seatmuxHome } = office;
    const earlier = await boss.run('[[say earlier]]');
    await stopSupervisor(office);
    const undo = await makeReadOnly(name);
    expect(await boss.refusal('list')).toMatchObject({
      code: 'supervisor_unavailable',
      message: expect.stringMatching(new RegExp(`^(?=.*${seatmuxHome})(?=.*read-?only)`)),
      next: expect.stringContaining('SEATMUX_HOME'),
    });
    await undo();
    expect((await boss.result(earlier)).output).toBe('earlier');
  });

  test('whose database alone is read-only can be read, and refuses new work', async (context) => {
    const office = await officeOnSmallDisk(context);
    const { boss, makeReadOnly } = office;
    const earlier = await boss.run('[[say earlier]]');
    await stopSupervisor(office);
    await makeReadOnly('seatmux.db');
    expect((await boss.result(earlier)).output).toBe('earlier');
    expect(await boss.refusal('start_agent', boss.task('x'))).toMatchObject({
      code: 'state_write_failed',
      message: expect.stringContaining('readonly'),
    });
  });
});
