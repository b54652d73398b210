import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';

export async function setUp({ home, url }) {
  await mkdir(join(home, '.grok'));
  await writeFile(join(home, '.grok/config.toml'), grokConfig(url));
  return { GROK_TELEMETRY_ENABLED: '0', GROK_DISABLE_AUTOUPDATER: '1' };
}

function grokConfig(url: string): string {
  const served = `base_url = "${url}/v1", api_key = "dummy-key", context_window = 200000`;
  return `models.default = "mock-model"
model.mock-model = { model = "mock-model", ${served} }
model.other-model = { model = "other-model", supports_reasoning_effort = true, ${served} }
`;
}
