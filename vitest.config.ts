import { readdirSync, readFileSync } from 'node:fs';
import { defineConfig } from 'vitest/config';
import { hugePages } from './src/process/huge-pages.ts';
import { LongestFirst } from './test/support/longest-first.ts';

const files = readdirSync('test', { recursive: true, encoding: 'utf8' })
  .filter((name) => /\.test\.tsx?$/.test(name))
  .map((name) => `test/${name}`);

/**
 * Loading the modules takes longer than running many of the test files, so the files of a group share workers.
 * - `alone`: files that each need a worker of their own. They mock a module, fill the heap, or start thousands
 *   of processes, which a worker with less memory in use does faster.
 * - `inside`: files that run a control room or a supervisor in the worker, or fake the clock.
 * - `outside`: all other files, which mostly drive other processes.
 */
function groupOf(file: string) {
  const source = readFileSync(file, 'utf8');
  const isHeavy = /^test\/(git\/|input\/(floods|limits|rules|tools|wires))|crash-points/.test(file);
  if (isHeavy || source.includes('vi.mock(')) return 'alone';
  const changesModules = /\bvi\b|\/(tui|fast)\/|\/(words|secrets|spoken)\.ts/.test(source);
  return changesModules || /^test\/(fast|tui|render|text)\//.test(file) ? 'inside' : 'outside';
}

// Tests wait for events. These limits only end a test that would never finish.
const limits = { testTimeout: 300_000, hookTimeout: 300_000, expect: { poll: { timeout: 120_000, interval: 100 } } };

// A worker runs most of its code only a few times. Without these flags, Node 20 spends a tenth of its time optimising
// that code.
const execArgv = process.versions.v8.startsWith('11.') ? ['--interrupt-budget=1300000', '--v8-pool-size=1'] : [];

export default defineConfig({
  test: {
    globalSetup: 'test/support/build.ts',
    // Many tests wait for a real timeout. With more workers than cores, other tests can run meanwhile.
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
