// Generated from src/providers/built-in.ts by `npm test -- test/docs --update`. Do not edit it by hand.
// This copy lets the settings and the commands name the providers without loading them, which is slow.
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
