/** The settings are checked against these without loading any provider. */
export const builtInIds = [
  'claude',
  'codex',
  'grok',
  'pi',
  'codebuddy',
  'deepseek',
  'antigravity',
  'devin',
  'zcode',
  'opencode',
];
