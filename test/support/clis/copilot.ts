import { fixture } from '../fixture.ts';

export const setUp = ({ url }) => ({
  COPILOT_OFFLINE: 'true',
  COPILOT_AUTO_UPDATE: 'false',
  COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
  COPILOT_PROVIDER_API_KEY: 'dummy-key',
  COPILOT_MODEL: 'mock-model',
  // Without a shared cache, Copilot unpacks 235 MB into each home.
  COPILOT_PKG_CACHE_HOME: fixture('clis/node_modules/.cache/copilot'),
});
