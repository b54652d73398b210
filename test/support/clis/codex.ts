import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';

export async function setUp({ home, url }) {
  await mkdir(join(home, '.codex'));
  await writeFile(join(home, '.codex/config.toml'), codexConfig(url));
  return { SCRIPTED_API_KEY: 'dummy-key' };
}

/** Codex still retries a failed stream five times. Only the silent retries inside each of those are off. */
function codexConfig(url: string): string {
  return `model = "mock-model"
model_provider = "scripted"
check_for_update_on_startup = false

[model_providers.scripted]
name = "scripted"
base_url = "${url}/v1"
wire_api = "responses"
env_key = "SCRIPTED_API_KEY"
request_max_retries = 0

[analytics]
enabled = false

[feedback]
enabled = false

[features]
plugins = false
apps = false
`;
}
