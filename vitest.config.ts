import { readdirSync, readFileSync } from 'node:fs';
import { defineConfig } from 'vitest/config';
import { hugePages } from './src/process/huge-pages.ts';
import { LongestFirst } from './test/support/longest-first.ts';

const files = readdirSync('test', { recursive: true, encoding: 'utf8' })
  .filter((name) => /\.test\.tsx?$/.test(name))
  .map((name) => `test/${name}`);

/**
 * Loading the modules takes longer than many files do, so the files of a group share a worker.
 * - `alone`: each has a worker of its own. It mocks a module or sets fast-check's seed, or it starts git thousands of
 *   times, which a small worker does faster.
 * - `inside`: it runs a room or a supervisor in the worker, or fakes the clock.
 * - `outside`: the rest, which mostly drive other processes.
 */
function groupOf(file: string) {
  const source = readFileSync(file, 'utf8');
  if (/^test\/(git|input)\/|crash-points/.test(file) || source.includes('vi.mock(')) return 'alone';
  const changesModules = /\bvi\b|\/(tui|fast)\/|\/(words|secrets|spoken)\.ts/.test(source);
  return changesModules || /^test\/(fast|tui|render|text)\//.test(file) ? 'inside' : 'outside';
}

// Tests wait for events. These limits only end a test that would never finish.
const limits = { testTimeout: 300_000, hookTimeout: 300_000, expect: { poll: { timeout: 120_000, interval: 100 } } };

// A worker runs most of its code a few times only, and Node 20 would spend a tenth of its time optimising that.
const execArgv = process.versions.v8.startsWith('11.') ? ['--interrupt-budget=1300000', '--v8-pool-size=1'] : [];

export default defineConfig({
  test: {
    globalSetup: 'test/support/build.ts',
    // Many tests wait out a real time limit. With more workers than cores, the others go on meanwhile.
    maxWorkers: 4,
    sequence: { sequencer: LongestFirst },
    projects: ['outside', 'inside', 'alone'].map((name) => ({
      test: {
        ...limits,
        execArgv,
        env: hugePages,
        name,
        include: files.filter((file) => groupOf(file) === name),
        isolate: name === 'alone',
        setupFiles: name === 'inside' ? ['test/support/fresh-modules.ts'] : [],
      },
    })),
  },
});
