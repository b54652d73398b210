// The settings of seatmux itself, and its themes.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readTheme } from '../../src/render/theme.ts';
import { keyPath, withSetting } from '../../src/settings/change-settings.ts';
import { parseSettings } from '../../src/settings/parse-settings.ts';
import { damaged } from './near-misses.ts';
import { scratchFolder } from './scratch-folder.ts';
import { attempt, joined, mostly, recasing, resaving, runs, slipping } from './typing.ts';

const sample = {
  tier: 'ask',
  approvals: 'user',
  daily_cost_usd: 5,
  rules: { allow: ['npm test *'], deny: ['git push *'] },
  sandbox: { write: ['~/.npm'], hosts: ['*.example.com:443'] },
  providers: { codex: { tier: 'sandbox', models: ['small'], env: { KEY: 'hunter2' } } },
  machines: { big: { via: ['ssh', 'big'] } },
  projects: { '~/shop': { check: 'make', rules: { deny: ['rm *'] }, worktree: { copy: ['.env'] } } },
};
const text = JSON.stringify(sample, null, 2);

test('the settings read the same with comments, CRLF, a byte order mark and names in any letter case', () => {
  const comment = fc.constantFrom('', ' // "tier": "full"', ' /* } */');
  fc.assert(
    fc.property(recasing, comment, resaving, (recase, remark, resave) => {
      const typed = text.replace(/"[a-z_]+":|"(ask|user|sandbox)"/g, recase).replaceAll('\n', `${remark}\n`);
      expect(parseSettings(resave(typed))).toEqual(parseSettings(text));
    }),
    { numRuns: runs / 2 },
  );
});

test('a slip never loosens the settings unnoticed, and its error quotes no secret', () => {
  fc.assert(
    fc.property(slipping(...'",:{}[]x', '，', '“'), (slip) => {
      const { value, error } = attempt(() => parseSettings(slip(text)));
      if (error) return void expect([error.name, error.message.includes('hunter')]).toEqual(['Error', false]);
      const denials = [value, ...Object.values(value.projects)].map(({ rules }) => rules.deny.length);
      expect([value.tier, value.approvals, denials]).toEqual(['ask', 'user', [1, 1]]);
    }),
    { numRuns: runs * 3 },
  );
});

test('a value of the wrong kind is refused by its name', () => {
  fc.assert(
    fc.property(damaged(sample), (settings) => {
      const { error } = attempt(() => parseSettings(JSON.stringify(settings)));
      if (error) expect(error.message).toMatch(new RegExp(`^"(${Object.keys(sample).join('|')})`));
    }),
  );
});

test("`config set` finds a project's key whatever dots its path has", () => {
  const folder = joined(fc.constantFrom('shop', '.', 'v1.2', '/', ' ', 'deno.land/x', '汉'), 3).map(
    (name) => `~/a${name}`,
  );
  const key = fc.constantFrom('allow', 'rules.allow', 'rules.deny', 'sandbox.hosts', 'worktree.copy');
  fc.assert(
    fc.property(folder, key, resaving, (project, name, resave) => {
      const { projects } = parseSettings(withSetting(resave(text), keyPath(`projects.${project}.${name}`), ['x']));
      expect(projects[project]).toHaveProperty(name, ['x']);
    }),
    { numRuns: runs / 2 },
  );
});

const { write } = scratchFolder();

test('a theme gives only the numbers of a style, or is refused by its path', () => {
  const good = ['bold', 'red', 'on-bright-blue', '#ff8800', 'on-#000000', '255', 'on-0'];
  const look = fc.array(mostly(good, ['256', 'on-bold', 'on-on-red', '#ff', '0m\x1b[2J', 'constructor']), {
    maxLength: 3,
  });
  const places = { install: { root: '.' }, settings: { path: '/', current: () => ({ language: 'en' }) }, env: {} };
  fc.assert(
    fc.property(look, recasing, (words, recase) => {
      const path = write('theme.json', JSON.stringify({ good: recase(words.join(' ')) }));
      const { value, error } = attempt(() => readTheme(path, places));
      if (!words.every((word) => good.includes(word))) return void expect(error.message).toContain(path);
      expect(value.good).toEqual(words.map(() => expect.stringMatching(/^\d{1,3}(;\d{1,3})*$/)));
    }),
    { numRuns: runs / 2 },
  );
});
