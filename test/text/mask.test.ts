import fc from 'fast-check';
import { expect, test } from 'vitest';
import { maskedJson, maskFor } from '../../src/text/mask.ts';

const mask = maskFor({
  MY_API_KEY: 'opaque-value-1',
  SSH_KEY: '/home/me/.ssh/id',
  TOKEN: 'yes',
  EDITOR: 'vim-nightly',
});
const filler = 'a1B2'.repeat(6);

test.each([
  ['curl -d opaque-value-1 x', 'curl -d [masked] x'],
  [`use sk-ant-${filler} now`, 'use [masked] now'],
  [`ghp_${filler}`, '[masked]'],
  [`curl -H "Authorization: Bearer ${filler}"`, 'curl -H "Authorization: Bearer [masked]"'],
  ['git clone https://me:hunter2@example.com/x', 'git clone https://me:[masked]@example.com/x'],
  ['DB_PASSWORD=hunter2 npm start', 'DB_PASSWORD=[masked] npm start'],
  ['{"client_secret": "two words"}', '{"client_secret": "[masked]"}'],
  ['login --password hunter2 --force', 'login --password [masked] --force'],
  [
    `-----BEGIN RSA PRIVATE KEY-----\n${filler}\n${filler}\n-----END`,
    '-----BEGIN RSA PRIVATE KEY-----\n[masked]\n-----END',
  ],
])('%j is masked', (text, masked) => expect(mask(text)).toBe(masked));

test.each([
  'cat /home/me/.ssh/id',
  'yes | vim-nightly',
  'max_tokens=4096',
  'const token = next();',
  'task-list-for-the-whole-week',
])('%j is left alone', (text) => expect(mask(text)).toBe(text));

test('a mask never hides shell syntax from whoever approves a command', () => {
  const piece = fc.constantFrom(
    'TOKEN=',
    'password: ',
    '--token ',
    'Bearer ',
    '://a:',
    '@',
    'abcdefgh',
    ' ',
    '"',
    "'",
    '$(',
    ')',
    ';',
    '|',
    '`',
    '&',
    '>',
    '\n',
  );
  const syntaxOf = (text) => text.replace(/[^$();|`&>\n"']/g, '');
  fc.assert(
    fc.property(
      fc.array(piece, { maxLength: 15 }),
      (pieces) => syntaxOf(mask(pieces.join(''))) === syntaxOf(pieces.join('')),
    ),
    {
      numRuns: 3000,
    },
  );
});

test('in JSON, a value under the name of a secret is hidden whatever its shape', () => {
  expect(
    JSON.parse(maskedJson({ headers: { Authorization: 'abc' }, list: ['opaque-value-1'], size: 3 }, mask)),
  ).toEqual({
    headers: { Authorization: '[masked]' },
    list: ['[masked]'],
    size: 3,
  });
});
