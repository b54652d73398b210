// Generated from src/providers/built-in.ts by `npm test -- test/docs --update`. Do not edit it by hand.
// With this copy, the settings and the commands can name the providers without the time that it takes to load them.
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
  'gemini',
  'qwen',
  'copilot',
  'kilo',
  'cline',
];
