import { join } from 'node:path';
import { writeBunLauncher } from '../fixture.ts';
import { openCodeConfig } from './opencode.ts';

export async function setUp({ bin, url }) {
  await writeBunLauncher(bin, 'kilo');
  return {
    // OpenCode's set-up writes this empty catalogue.
    KILO_MODELS_PATH: join(bin, 'no-models.json'),
    KILO_TELEMETRY_LEVEL: 'off',
    KILO_DISABLE_AUTOUPDATE: '1',
    KILO_DISABLE_MODELS_FETCH: '1',
    KILO_DISABLE_DEFAULT_PLUGINS: '1',
    KILO_DISABLE_LSP_DOWNLOAD: '1',
    KILO_DISABLE_SESSION_INGEST: '1',
    KILO_DISABLE_PRESENCE: '1',
    KILO_CONFIG_CONTENT: JSON.stringify({ ...openCodeConfig(url), enabled_providers: ['mock'] }),
  };
}
