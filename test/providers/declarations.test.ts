import { readdirSync, readFileSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { guardedPlaces, hasGuardedName } from '../../src/core/policy/guarded-paths.ts';
import { withoutHostMarkers } from '../../src/core/roster/seat-environment.ts';
import { passedOn } from '../../src/hosts/setup/passed-on.ts';
import { builtInIds } from '../../src/protocol/provider-ids.ts';

vi.mock('../../src/providers/built-in.ts', () => ({
  builtInProviders: [
    {
      settingsPaths: {
        folders: ['.acme', '.shared/hooks'],
        files: ['acme.json'],
        inHome: ['.config/acme'],
        movedBy: ['ACME_HOME'],
      },
      variables: { prefixes: ['ACME_'], usual: ['ACME_TOKEN'], hostMarker: /^ACME_CHAT$/ },
    },
    {},
  ],
}));

test('the settings paths that a provider declares are guarded', async () => {
  expect(hasGuardedName('/project/.acme/hooks.json')).toBe(true);
  expect(['hooks/a.json', 'workflows/hooks'].map((path) => hasGuardedName(`/project/.shared/${path}`))).toEqual([
    true,
    false,
  ]);
  expect(hasGuardedName('/project/acme.json')).toBe(true);
  expect(hasGuardedName('/project/.acme/worktrees/one/index.ts')).toBe(false);

  const withoutLinks = { run: async () => ({ code: 0, stdout: '' }), realPath: async (path) => path };
  const places = await guardedPlaces(['/project/a'], withoutLinks, { HOME: '/home/me', ACME_HOME: '/moved' });
  expect(places).toEqual(expect.arrayContaining(['/home/me/.config/acme', '/moved']));
});

test.each(['.agents', '.cursor'])('%s is guarded though no provider declares it', (folder) => {
  expect(hasGuardedName(`/project/${folder}/settings.json`)).toBe(true);
});

test("a seat does not inherit a provider's host marker", () => {
  expect(withoutHostMarkers({ ACME_CHAT: '1', ACME_REGION: 'eu' })).toEqual({ ACME_REGION: 'eu' });
});

test("setup has a host pass on a provider's variables", () => {
  const names = passedOn({ ACME_REGION: 'eu', OTHER_REGION: 'eu' });
  expect(names.filter((name) => /^(ACME|OTHER)_/.test(name))).toEqual(['ACME_TOKEN', 'ACME_REGION']);
});

// Some providers are hosts too, or serve as examples in messages. A second list would name every one of them.
test('no source file lists the providers, except the one list and its generated copy', () => {
  const source = new URL('../../src/', import.meta.url);
  const lists = readdirSync(source, { recursive: true })
    .filter((path) => /\.tsx?$/.test(path))
    .filter((path) => {
      const text = readFileSync(new URL(path, source), 'utf8').toLowerCase();
      return builtInIds.every((id) => text.includes(id));
    });
  expect(lists.sort()).toEqual(['protocol/provider-ids.ts', 'providers/built-in.ts']);
});
