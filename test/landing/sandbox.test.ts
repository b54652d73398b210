import { expect, test } from 'vitest';
import { addSubmodule, shellOf } from '../git/shell.ts';
import { sandboxOffice } from '../support/sandbox-office.ts';

test("in the tier sandbox, a landing's check and set-up run the seat's files confined, with no prompt", async () => {
  const office = await sandboxOffice({ provider: 'claude', worktree: true });
  const { boss, finish, configure, project } = office;
  const sh = shellOf(office);
  await sh(`${addSubmodule('sub')}; echo true >step.sh; git add step.sh; git commit -qm Step`);
  configure({ tier: 'sandbox', projects: { [project]: { worktree: { setup: 'sh step.sh' } } } });
  const step = 'touch built; touch ~/escaped; cat sub/lib';
  const { result, prompts } = await finish(
    `[[run echo '${step}' >step.sh; echo v2 >sub/lib; git -C sub commit -qam v2]]`,
  );
  expect(prompts).toEqual([]);

  const { invocation_id } = result;
  configure({ tier: 'sandbox', projects: { [project]: { worktree: { setup: 'touch ~/escaped' } } } });
  const stopped = await boss.result(await boss.call('worktree', { action: 'land', invocation_id, check: 'true' }));
  expect(stopped.warnings).toContainEqual(expect.stringMatching(/ran in the sandbox.*sandbox\.hosts/));

  configure({ tier: 'sandbox', projects: { [project]: { worktree: { setup: 'sh step.sh' } } } });
  const landing = await boss.call('worktree', { action: 'land', invocation_id, check: 'test -f built && sh step.sh' });
  expect(await boss.result(landing)).toMatchObject({
    outcome: 'passed',
    check: { output: expect.stringMatching(/escaped.*\nv2\n$/) },
  });
  expect(await sh('ls ~; git status --porcelain; git log -1 --name-only --format=')).toMatch(
    /^(?![^]*escaped)[^]*step.sh\nsub$/,
  );
});
