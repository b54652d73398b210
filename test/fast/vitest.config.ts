import { defineConfig } from 'vitest/config';
import { hugePages } from '../../src/process/huge-pages.ts';

/** Unit tests from elsewhere that are quick, and need no agent CLI, PTY or bundle. */
const unitTests = [
  'hosts/files',
  'mcp/arguments',
  'render/markdown',
  'render/pane',
  'settings/settings',
  'store/log',
  'store/search',
  'supervisor/closing-lines',
  'teams/files/parsers',
  'text/cutting',
  'text/mask',
  'tui/bindings',
  'tui/text-box',
];

export default defineConfig({
  test: {
    include: ['test/fast/**/*.test.ts', ...unitTests.map((name) => `test/${name}.test.ts`)],
    // Loading the supervisor takes longer than running most test files, so each worker loads it once.
    isolate: false,
    maxWorkers: 2,
    env: hugePages,
    testTimeout: 30_000,
  },
});
