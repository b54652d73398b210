/** A folder imports only from rows above its own. */
const layers = [
  ['protocol'],
  ['text'],
  ['settings', 'store', 'process'],
  ['screen', 'git'],
  ['providers'],
  ['supervisor'],
  ['teams'],
  ['daemon', 'client'],
  ['mcp', 'tui', 'hosts'],
  ['cli'],
];

const soleUsers = {
  sqlite3: 'store/sqlite.ts',
  'node-pty': 'process/',
  '@xterm': 'screen/',
  '@agentclientprotocol': 'providers/',
  '@modelcontextprotocol': 'mcp/',
  '(ink|react)': 'tui/',
  '(yaml|picomatch)': 'teams/files/',
  commander: 'cli/',
};

module.exports = {
  forbidden: [
    { name: 'no-cycles', severity: 'error', from: {}, to: { circular: true } },
    {
      name: 'team-files-stand-alone',
      comment: 'The team commands read and write these files with no supervisor.',
      severity: 'error',
      from: { path: '^src/teams/files/' },
      to: { path: '^src/', pathNot: '^src/(protocol|text|teams/files)/' },
    },
    ...layers.flatMap((row, index) =>
      row.map((folder) => ({
        name: `layer-${folder}`,
        severity: 'error',
        from: { path: `^src/${folder}/` },
        to: { path: '^src/', pathNot: `^src/(${[folder, ...layers.slice(0, index).flat()].join('|')})/` },
      })),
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
