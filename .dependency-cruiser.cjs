/** In each list, a folder imports only from the rows above its own. */
const orders = {
  src: [
    ['protocol'],
    ['text'],
    ['settings', 'store', 'process'],
    ['render', 'git'],
    ['providers'],
    ['core'],
    ['features'],
    ['daemon', 'client'],
    ['mcp', 'tui', 'hosts'],
    ['cli'],
  ],
  'src/core': [['policy'], ['roster'], ['seats', 'typed-answers'], ['tasks'], ['inbox'], ['flows'], ['waits']],
};

const soleUsers = {
  sqlite3: 'store/sqlite.ts',
  'node-pty': 'process/',
  '@xterm': 'render/',
  '@agentclientprotocol': 'providers/',
  '@modelcontextprotocol': 'mcp/',
  '(ink|react)': 'tui/',
  yaml: 'features/teams/files/',
  picomatch: 'text/glob.ts',
  'highlight.js': 'render/grammars.ts',
  fuzzysort: 'tui/sheets/action-palette.ts',
  '(ajv|ajv-formats)': 'core/typed-answers/worker.ts',
  'file-type': 'core/tasks/images.ts',
  commander: 'cli/',
  'web-tree-sitter': 'core/policy/shell/',
  '@anthropic-ai/sandbox-runtime': 'process/sandbox/',
};

module.exports = {
  forbidden: [
    { name: 'no-cycles', severity: 'error', from: {}, to: { circular: true } },
    {
      name: 'team-files-stand-alone',
      comment: 'The team commands read and write these files with no supervisor.',
      severity: 'error',
      from: { path: '^src/features/teams/files/' },
      to: { path: '^src/', pathNot: '^src/(protocol|text|features/teams/files)/' },
    },
    ...Object.entries(orders).flatMap(([parent, rows]) =>
      rows.flatMap((row, index) =>
        row.map((folder) => ({
          name: `layer-${folder}`,
          severity: 'error',
          from: { path: `^${parent}/${folder}/` },
          to: {
            path: `^${parent}/[^/]+/`,
            pathNot: `^${parent}/(${[folder, ...rows.slice(0, index).flat()].join('|')})/`,
          },
        })),
      ),
    ),
    ...Object.entries(soleUsers).map(([library, user]) => ({
      name: `sole-user-${user}`,
      severity: 'error',
      from: { pathNot: `^src/${user}` },
      to: { path: `^node_modules/${library}/` },
    })),
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'node', 'default'] },
  },
};
