import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fixture, writeNodeLauncher } from '../fixture.ts';

/** The model is configured in Qwen's settings, because other CLIs would also read `OPENAI_` variables. */
export const qwenSettings = (url: string) => ({
  $version: 4,
  general: { enableAutoUpdate: false, preventSystemSleep: false },
  security: { auth: { selectedType: 'openai' } },
  model: { name: 'qwen3-coder-plus' },
  modelProviders: {
    openai: ['qwen3-coder-plus', 'gpt-5.5'].map((id) => ({
      id,
      baseUrl: `${url}/v1`,
      envKey: 'QWEN_SCRIPTED_KEY',
      generationConfig: { maxRetries: 0 },
    })),
  },
});

export async function setUp({ home, bin, url }) {
  await mkdir(join(home, '.qwen'));
  await Promise.all([
    writeFile(join(home, '.qwen/settings.json'), JSON.stringify(qwenSettings(url))),
    // Skip Qwen's own launcher, which only starts this file in a second process.
    writeNodeLauncher(join(bin, 'qwen'), fixture('clis/node_modules/@qwen-code/qwen-code/cli.js')),
  ]);
  return { QWEN_SCRIPTED_KEY: 'dummy-key', QWEN_USAGE_STATISTICS_ENABLED: 'false', QWEN_CODE_DISABLE_PRECONNECT: '1' };
}
