import { expect, test } from 'vitest';
import { addSubmodule } from './shell.ts';
import { withWorktree } from './worktree-pair.ts';

// A team's gates rely on this: such an edit must not pass for a clean checkout.
test.each(['lib', 'new'])('a submodule in which %s was written counts as uncommitted', async (name) => {
  const { person, repository } = await withWorktree(addSubmodule('sub'));
  await person(`echo edit >sub/${name}`);
  expect(await repository.uncommitted()).toEqual(['sub']);
});
