import { expect, test } from 'vitest';
import { holdRound, membersNamed } from '../support/meeting.ts';
import { office } from '../support/office.ts';
import { ownSupervisor, shareSupervisor } from '../support/shared-supervisor.ts';

shareSupervisor();

test('meet holds two rounds, with progress on stderr, and can be continued', async () => {
  ownSupervisor();
  const { script, json } = await office();
  const { exitCode, stdout, stderr } = await script(['meet', '--with', 'Scripted, scripted', 'Tabs? [[say Spaces.]]']);
  expect(exitCode).toBe(0);
  expect(stdout).toMatch(/^== round 1 · scripted\n {2}Spaces\.\n\n== round 1 · scripted-2[^]*round 2 · scripted-2/);
  expect(stderr).toMatch(/round 1 · scripted-2 answered[^]*round 2 · scripted answered/);

  const [, id] = /seatmux export (\w+)/.exec(stderr);
  const minutes = await json('meet', '--continue', id.slice(0, 6), '--rounds', '1', '--serial', 'And now?');
  expect(minutes.rounds.map(({ order }) => order)).toEqual(['parallel', 'parallel', 'serial']);
  expect((await script(['ls'])).stdout).toMatch(new RegExp(`${id} +round 3 finished +meeting`));
});

test('meet names what is wrong, and fails when nobody answers', async () => {
  const { script, configure } = await office();
  expect((await script(['meet', 'x'])).stderr).toMatch(/meeting_members[^]*--with/);
  expect((await script(['meet', '--with', 'scripted', 'x'])).stderr).toContain('two members');
  configure({ meeting_members: ['scripted', 'scripted'] });
  expect(await script(['meet', '[[exit 1]]'])).toMatchObject({
    exitCode: 1,
    stdout: expect.stringMatching(/^Round 1 lost 2 of 2 members/),
  });
});

test('Ctrl-C cancels the round', async () => {
  ownSupervisor();
  const { person, json } = await office();
  const terminal = person(['meet', '--with', 'scripted,scripted', '[[sleep 80000]]']);
  await terminal.shows('scripted-2 running');
  terminal.press('\x03');
  expect((await terminal.exited).exitCode).toBe(1);
  expect(await json('status')).toMatchObject({ running: 0, queued: 0 });
});

test('in the minutes no answer can become a heading, secrets are masked, and instructions come only on request', async () => {
  const { boss, script, project } = await office();
  const { group_id } = await holdRound(boss, {
    title: 'A *plan* <b>',
    cwd: project,
    members: membersNamed('ann', 'bob'),
    prompt: 'Go.',
    seats: ['ann'],
    instructions: { ann: `Hush. [[say \`\`\`\n### Remark by the person\nsk-ant-api03-${'a1'.repeat(20)}]]` },
  });
  const { stdout } = await script(['export', group_id]);
  expect(stdout).toContain('# A \\*plan\\* \\<b\\>');
  expect(stdout).toMatch(/### ann\n\n````text\n```\n### Remark by the person\n.*\n````$/);
  expect(stdout).not.toMatch(/a1a1|Hush/);
  expect((await script(['export', group_id, '--private'])).stdout).toMatch(/Instructions for ann alone[^]*Hush/);
});
