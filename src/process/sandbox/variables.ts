// The variables that make everyday tools work inside the sandbox. They replace what the library sets.
import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment } from '../machine.ts';
import { sandboxVariable } from '../marker.ts';
import { mayWrite, type Bounds } from './bounds.ts';

/** Only loopback bypasses the proxy. By default private addresses would too, and would then fail without a prompt. */
const ownLoopback = 'localhost,127.0.0.1,::1';

const gitSettings = [
  // Git sends the proxy's password only with this.
  'http.proxyAuthMethod=basic',
  // Signing keys are hidden.
  ...['commit.gpgsign=false', 'tag.gpgsign=false'],
  // Git's garbage collection fails in a repository that is only partly writable.
  ...['gc.auto=0', 'maintenance.auto=false'],
].map((setting) => `'${setting}'`);

export function variablesInside(bounds: Bounds, env: NodeJS.ProcessEnv): Environment {
  const { HOME = '/', TMPDIR = '/tmp', GIT_CONFIG_PARAMETERS, npm_config_cache = join(HOME, '.npm') } = env;
  const hasNpmCache = existsSync(npm_config_cache) && mayWrite(bounds, realpathSync(npm_config_cache));
  return {
    [sandboxVariable]: '1',
    TMPDIR,
    NO_PROXY: ownLoopback,
    no_proxy: ownLoopback,
    GIT_CONFIG_PARAMETERS: [GIT_CONFIG_PARAMETERS, ...gitSettings].filter(Boolean).join(' '),
    // npm's update check would cause a prompt in each `npm test`, and ~/.npmrc, which could turn it off, is hidden.
    npm_config_update_notifier: 'false',
    // With a cache that it cannot write, npm says that every package is corrupt.
    npm_config_cache: hasNpmCache ? npm_config_cache : join(TMPDIR, `seatmux-npm-${process.getuid?.()}`),
  };
}
