import { antigravity } from './antigravity.ts';
import { claude } from './claude.ts';
import { cline } from './cline.ts';
import { codebuddy } from './codebuddy.ts';
import { codex } from './codex.ts';
import { copilot } from './copilot.ts';
import { deepseek } from './deepseek.ts';
import { devin } from './devin.ts';
import { gemini } from './gemini.ts';
import { grok } from './grok.ts';
import { kilo } from './kilo.ts';
import { opencode } from './opencode.ts';
import { pi } from './pi.ts';
import type { Provider } from './provider.ts';
import { qwen } from './qwen.ts';
import { zcode } from './zcode.ts';

/** The one list of providers. After changing it, run `npm test -- test/docs --update`. */
export const builtInProviders: Provider[] = [
  claude,
  codex,
  grok,
  pi,
  codebuddy,
  deepseek,
  antigravity,
  devin,
  zcode,
  opencode,
  gemini,
  qwen,
  copilot,
  kilo,
  cline,
];
