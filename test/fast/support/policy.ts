import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll } from 'vitest';
import { Confinement } from '../../../src/core/policy/confinement.ts';
import { Policy } from '../../../src/core/policy/policy.ts';
import type { Scope } from '../../../src/core/policy/scope.ts';
import { LocalMachine } from '../../../src/process/local-machine.ts';
import { parseSettings } from '../../../src/settings/parse-settings.ts';

/** The policy without a supervisor, for a seat in a repository that has a symlink to a secret file outside it. */
export function policyInProject() {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'seatmux-test-')));
  afterAll(() => rmSync(scratch, { recursive: true }));
  // Deep enough that a generated script which climbs out with `..` stays in the scratch folder.
  const root = join(scratch, '1/2/3/4/5/6/home');
  const [cwd, temp, home] = ['project', 'tmp', 'tmp/state'].map((name) => join(root, name));
  const write = (path: string, text = '') => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  };
  for (const path of ['secret', 'tmp/notes', 'tmp/state/config.json', 'project/f', 'project/src/a.ts']) write(path);
  const env = { PATH: '/usr/bin:/bin', HOME: root };
  execFileSync('git', ['init', '-q'], { cwd, env });
  mkdirSync(join(cwd, 'links'));
  symlinkSync('../../secret', join(cwd, 'links/out.txt'));
  symlinkSync('../..', join(cwd, 'links/up'));
  symlinkSync('../f', join(cwd, 'links/in.md'));

  const machine = new LocalMachine({ homeId: 'test' });
  function verdictOn(command: string, { settings = {}, action = {}, ...terms }: Record<string, unknown> = {}) {
    const parsed = parseSettings(JSON.stringify(settings));
    const file = { current: () => parsed };
    const origins = { originOf: async (folder: string) => folder, containing: () => undefined };
    const policy = new Policy(home, file, origins.originOf, new Confinement(home, file, origins));
    const scope: Scope = { tier: 'auto', access: 'write', cwd, env, tempFolders: [temp], machine, ...terms };
    const ask = { kind: 'permission', tool_name: 'Bash', input: {}, action: { type: 'command', command, ...action } };
    return policy.decide(scope, { by: 'seat', ask });
  }
  const decide = async (...args: Parameters<typeof verdictOn>) => (await verdictOn(...args)).answer?.decision ?? 'ask';
  return { root, cwd, temp, home, env, write, verdictOn, decide };
}
