import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';

export async function setUp({ home, url }) {
  const folder = join(home, '.cline/data/settings');
  const baseUrl = `${url}/v1`;
  const settings = { provider: 'mock', apiKey: 'dummy-key', model: 'mock-model', baseUrl };
  const model = (id: string) => [id, { id, name: id, capabilities: ['tools', 'streaming', 'reasoning'] }];
  const files = {
    'providers.json': { settings, updatedAt: new Date().toISOString(), tokenSource: 'manual' },
    'models.json': {
      provider: { name: 'Mock', baseUrl, defaultModelId: 'mock-model' },
      // A model with `gpt` in its name edits with patches.
      models: Object.fromEntries(['mock-model', 'other-model', 'gpt-mock'].map(model)),
    },
  };
  await mkdir(folder, { recursive: true });
  for (const [name, mock] of Object.entries(files))
    await writeFile(join(folder, name), JSON.stringify({ version: 1, providers: { mock } }));
  return {
    CLINE_PROVIDER: 'mock',
    CLINE_API_KEY: 'dummy-key',
    CLINE_TELEMETRY_DISABLED: '1',
    CLINE_NO_AUTO_UPDATE: '1',
  };
}
