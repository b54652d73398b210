import { join } from 'node:path';
import { fixture, writeNodeLauncher } from '../fixture.ts';

export async function setUp({ bin, url }) {
  const cli = fixture('clis/node_modules/@tencent-ai/agent-sdk/cli/bin/codebuddy');
  await writeNodeLauncher(join(bin, 'codebuddy'), cli);
  return {
    CODEBUDDY_API_KEY: 'dummy-key',
    CODEBUDDY_BASE_URL: `${url}/v1`,
    // CodeBuddy reports usage only for a model from its own catalogue.
    CODEBUDDY_MODEL: 'glm-5.0',
    DISABLE_AUTOUPDATER: '1',
    DISABLE_TELEMETRY: '1',
    DISABLE_ERROR_REPORTING: '1',
  };
}
