import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fixture, writeNodeLauncher } from '../fixture.ts';

export async function setUp({ home, bin, url }) {
  const folder = join(home, '.pi/agent');
  const cost = { input: 5, output: 10, cacheRead: 0, cacheWrite: 0 };
  const models = ['mock-model', 'other-model'].map((id) => ({ id, cost, reasoning: true }));
  // Only the default model sees images.
  Object.assign(models[0], { input: ['text', 'image'] });
  const mock = { baseUrl: `${url}/v1`, api: 'openai-completions', apiKey: 'dummy-key', models };
  const settings = { defaultProvider: 'mock', defaultModel: 'mock-model', retry: { baseDelayMs: 20 } };
  await mkdir(folder, { recursive: true });
  await Promise.all([
    writeFile(join(folder, 'models.json'), JSON.stringify({ providers: { mock } })),
    writeFile(join(folder, 'settings.json'), JSON.stringify(settings)),
    writeNodeLauncher(join(bin, 'pi'), fixture('clis/node_modules/.bin/pi')),
  ]);
  return { PI_OFFLINE: '1', PI_TELEMETRY: '0' };
}
