import { readdirSync, readFileSync } from 'node:fs';
import { defineConfig } from 'vitest/config';
import { LongestFirst } from './test/support/longest-first.ts';

const files = readdirSync('test', { recursive: true, encoding: 'utf8' })
  .filter((name) => /\.test\.tsx?$/.test(name))
  .map((name) => `test/${name}`);

/**
 * A file needs a worker of its own if it changes what modules hold: it mocks something, sets fast-check's seed, or runs a
 * room or a supervisor in the worker. Git's tests start thousands of processes, which a small worker does faster.
 */
const needsOwnWorker = (file: string) =>
  /^test\/(tui|render|text|git|input)\//.test(file) ||
  /\bvi\b|\/(tui|fast)\/|\/(words|secrets|spoken)\.ts/.test(readFileSync(file, 'utf8'));

const groupOf = (file: string) => (file.startsWith('test/fast/') ? 'fast' : needsOwnWorker(file) ? 'alone' : 'shared');

// Tests wait for events. These limits only end a test that would never finish.
const limits = { testTimeout: 300_000, hookTimeout: 300_000, expect: { poll: { timeout: 120_000, interval: 20 } } };

export default defineConfig({
  test: {
    globalSetup: 'test/support/build.ts',
    // Many tests wait out a real time limit. With a worker more than cores, the others go on meanwhile.
    maxWorkers: 3,
    sequence: { sequencer: LongestFirst },
    // Loading the modules takes longer than many files do, so the files of a group share a worker where they can.
    projects: ['shared', 'fast', 'alone'].map((name) => ({
      test: { ...limits, name, include: files.filter((file) => groupOf(file) === name), isolate: name === 'alone' },
    })),
  },
});
