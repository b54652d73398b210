import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { root } from '../../bin/bundle.js';
import { libraryPatches } from '../../bin/library-patches.js';

const libraries = [
  '@agentclientprotocol',
  '@alcalzone',
  'ink',
  'slice-ansi',
  'string-width',
  'wrap-ansi',
  'yoga-layout',
];

test('every patch of the build still changes its library', async () => {
  const folders = libraries.map((name) => join(root, 'node_modules', name));
  const { stdout: files } = await execa('find', [...folders, '-name', '*.js'], { lines: true });
  const changes = ({ file, edit }, path) =>
    file.test(path) && edit(readFileSync(path, 'utf8')) !== readFileSync(path, 'utf8');
  const outdated = libraryPatches.filter((patch) => !files.some((path) => changes(patch, path)));
  expect(outdated.map(({ file }) => file.source)).toEqual([]);
});
