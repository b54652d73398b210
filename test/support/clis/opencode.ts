import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { writeBunLauncher } from '../fixture.ts';

export async function setUp({ bin, url }) {
  // OpenCode spends a third of its start on its catalogue of hosted models, none of which can be reached here.
  const catalogue = join(bin, 'no-models.json');
  await Promise.all([writeFile(catalogue, '{}'), writeBunLauncher(bin, 'opencode')]);
  return {
    OPENCODE_MODELS_PATH: catalogue,
    // Turns off the optimising JIT in every CLI that is built with Bun. Tests are too short for it to pay off.
    BUN_JSC_useDFGJIT: '0',
    OPENCODE_DISABLE_AUTOUPDATE: '1',
    OPENCODE_DISABLE_MODELS_FETCH: '1',
    OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
    OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
    OPENCODE_CONFIG_CONTENT: JSON.stringify(openCodeConfig(url)),
  };
}

export function openCodeConfig(url: string) {
  const model = { limit: { context: 200_000, output: 8000 }, cost: { input: 5, output: 10 } };
  return {
    model: 'mock/mock-model',
    share: 'disabled',
    provider: {
      mock: {
        npm: '@ai-sdk/openai-compatible',
        options: { baseURL: `${url}/v1`, apiKey: 'dummy-key' },
        models: {
          'mock-model': { ...model, modalities: { input: ['text', 'image'], output: ['text'] } },
          'other-model': { ...model, variants: { low: { reasoningEffort: 'low' } } },
        },
      },
    },
  };
}
