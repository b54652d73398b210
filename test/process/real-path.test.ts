import { execFile } from 'node:child_process';
import { mkdirSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, test } from 'vitest';
import { places, sandboxOn } from '../support/both-machines.ts';

describe.for(places)('%s', (place) => {
  test('a path is followed through links, and has no place behind a dangling link or a file', async () => {
    const { project, machine } = await sandboxOn(place);
    mkdirSync(join(project, 'folder'));
    writeFileSync(join(project, 'file'), '');
    symlinkSync('folder', join(project, 'link'));
    symlinkSync('nothing', join(project, 'dangling'));
    const asked = ['link/new/file', 'file', 'dangling', 'dangling/new', 'file/new'];
    const found = await Promise.all(asked.map((path) => machine.realPath(join(project, path))));
    const real = realpathSync(project);
    expect(found).toEqual([join(real, 'folder/new/file'), join(real, 'file'), undefined, undefined, undefined]);
  });

  test('a path keeps its place while its folders are being made', async () => {
    const { project, machine } = await sandboxOn(place);
    for (let round = 0; round < 20; round++) {
      const path = join(realpathSync(project), `${round}`, 'a/'.repeat(300), 'end');
      let isMade = false;
      const making = promisify(execFile)('mkdir', ['-p', path]).finally(() => (isMade = true));
      const asked = Array(8).fill(path);
      do expect(await Promise.all(asked.map((each) => machine.realPath(each)))).toEqual(asked);
      while (!isMade);
      await making;
    }
  });
});
