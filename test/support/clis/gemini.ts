import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fixture, writeNodeLauncher } from '../fixture.ts';

export const geminiSettings = {
  privacy: { usageStatisticsEnabled: false },
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false, maxAttempts: 2 },
  security: { auth: { selectedType: 'gemini-api-key' } },
  // The default model, `auto`, spends an extra model call on choosing a model.
  model: { name: 'gemini-3.5-flash' },
};

export async function setUp({ home, bin, url }) {
  await mkdir(join(home, '.gemini'));
  await writeFile(join(home, '.gemini/settings.json'), JSON.stringify(geminiSettings));
  await writeNodeLauncher(join(bin, 'gemini'), fixture('clis/node_modules/.bin/gemini'));
  return { GEMINI_API_KEY: 'dummy-key', GOOGLE_GEMINI_BASE_URL: url };
}
