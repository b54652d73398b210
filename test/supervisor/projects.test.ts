import { expect, test } from 'vitest';
import { allowsCommand } from '../../src/core/policy/projects.ts';

const project = { allow: ['npm test', 'make', 'echo $HOME'] };

test.each([
  'npm test',
  "/bin/bash -lc 'npm test'",
  '/bin/zsh -lc make',
  '/usr/bin/sh -c "npm test"',
  "/bin/sh -c 'echo $HOME'",
])('%s is an approved command', (command) => expect(allowsCommand(project, command)).toBe(true));

test.each([
  'npm test -- --update',
  'npm test; rm -r x',
  'npm test\nrm -r x',
  "/bin/bash -lc 'npm test' && rm -r x",
  '/bin/bash -lc npm test',
  "./bash -lc 'npm test'",
  "/tmp/bin/bash -lc 'npm test'",
  '/bin/sh -c "echo $HOME"',
  '',
])('%j is not', (command) => expect(allowsCommand(project, command)).toBe(false));
