import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';

export const geminiSettings = {
  privacy: { usageStatisticsEnabled: false },
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false, maxAttempts: 2 },
  security: { auth: { selectedType: 'gemini-api-key' } },
  // Its default, `auto`, spends a model call on choosing a model.
  model: { name: 'gemini-3.5-flash' },
};

export async function setUp({ home, url }) {
  await mkdir(join(home, '.gemini'));
  await writeFile(join(home, '.gemini/settings.json'), JSON.stringify(geminiSettings));
  return { GEMINI_API_KEY: 'dummy-key', GOOGLE_GEMINI_BASE_URL: url };
}
