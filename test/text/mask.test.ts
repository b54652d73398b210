import { generateKeyPairSync } from 'node:crypto';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { maskedJson, maskFor } from '../../src/text/mask.ts';
import '../input/seed.ts';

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

/** The secret stands between « and ». */
const named = [
  'aws_secret_access_key = «wJalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY»',
  'aws_session_token     = «FwoGZXIvYXdzEBYaD==»',
  'aws configure set aws_secret_access_key «wJalrXUtnFEMI/K7MDENG»',
  '     7\tpassword = «swordfish»\r\n',
  'password\t=\t«hunter2» # the old one',
  'password = «correct horse battery»\n',
  'password = «p@ss»$«w0rd!»',
  'password = "«a1»&«b2»;«c3»"',
  'echo "password = «hunter2»" > my.cnf',
  String.raw`{"text":"[db]\npassword = «hunter2»\n"}`,
  String.raw`{"text":"{\"password\": \"«two words»\"}"}`,
  'machine example.com login me password «x»',
  'machine example.com\n  login me\n  password «swordfish»\n',
  'machine example.com password «swordfish» login me',
  'default login me password "«two words»"',
  '3:  password «hunter2»',
  String.raw`"machine a.io\n  login me\n  password «hunter2»\n"`,
  'db:\n  password:    «hunter2»\n  port: 5432',
  'password: |\n  «hunter2»\nport: 1',
  '- name: DB_PASSWORD\n  value: «hunter2»',
  'client-key-data: «LS0tLS1CRUdJTiBS»',
  "'password' => '«hunter2»',",
  'password := "«hunter2»"',
  'SECRET_KEY_BASE=«0123abcd»',
  'password = «x»\n',
  'pwd = «hunter2»',
  'machine a.io login me account ours password «hunter2» macdef init',
  'DB_PASS=«hunter2»',
  'Server=db;Uid=me;Pwd=«hunter2»;',
  '<password>«hunter2»</password>',
  '//registry.example.com/:_auth=«bWU6aHVudGVyMg==»',
  '{"auth": "«bWU6aHVudGVyMg==»"}',
  'db.example.com:5432:shop:me:«hunter2»',
  '2:*:*:*:postgres:«hunter2»\n',
  'postgres://me@corp:«p@ss»@db:5432/shop',
  'https://«0123456789abcdef0123456789»@example.com/x.git',
  'https://example.com/a?sv=1&sig=«AbCdEf012345%3D»',
  'Authorization: «0123456789abcdef»',
  'Cookie: id=«0123456789»; csrf=«abcdefghij»',
  'curl -u me:«hunter2» example.com',
  'mysql -u me -p«hunter2» shop',
  "define( 'DB_PASSWORD', '«hunter2abc»' );",
  "CREATE USER me WITH PASSWORD '«hunter2»';",
  '\x1b[31mpassword\x1b[m = «hunter2»',
];
const plain = (marked) => marked.replace(/[«»]/g, '');

test.each(named)('%j is masked, once', (marked) => {
  const masked = marked.replace(/«.*?»/g, '[masked]');
  expect([mask(plain(marked)), mask(masked)]).toEqual([masked, masked]);
});

const key = generateKeyPairSync('rsa', { modulusLength: 1024 })
  .privateKey.export({ type: 'pkcs1', format: 'pem' })
  .toString();
const keyLines = key.trimEnd().split('\n');
const eachLine = (show) => keyLines.map((line, index) => `${show(line, index + 1)}\n`).join('');
const numbered = eachLine((line, number) => `${String(number).padStart(6)}\t${line}`);
/** Returns a twelve-character piece of the key that appears in the text, if there is one. */
const leakIn = (text) =>
  keyLines
    .slice(1, -1)
    .flatMap((line) => line.match(/.{12}/g) ?? [])
    .find((piece) => text.includes(piece));

test.each([
  ['cat -n', numbered],
  ['a Read tool', eachLine((line, number) => `${number}→${line}`)],
  ['grep -rn', eachLine((line, number) => `deploy/id_rsa:${number}:${line}`)],
  ['a diff', eachLine((line) => `+${line}`)],
  ['YAML with CRLF', eachLine((line) => `    ${line}\r`)],
  ['source code', eachLine((line) => `  "${line}\\n" +`)],
  ['JSON', JSON.stringify(key).replaceAll('/', '\\/')],
  ['JSON in JSON, numbered', JSON.stringify(JSON.stringify(numbered))],
  ['one line', keyLines.join(' ')],
  ['its headers', key.replace('\n', '\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,0A1B\n\n')],
  ['its start alone', `${numbered.slice(0, 300)}… (cut off)`],
  ['its end alone', numbered.slice(300)],
])('a private key is masked in %s, and the text around it is not', (_, text) => {
  const masked = mask(`before\n${text}\nafter`);
  expect(leakIn(masked)).toBeUndefined();
  expect(masked).toMatch(/^before\n[^]*PRIVATE KEY[^]*\nafter$/);
});

test('the short last line of a key is masked, and line numbers stay', () => {
  const text = `1\t-----BEGIN PRIVATE KEY-----\n2\t${filler}\n3\tabcd\n4\t-----END PRIVATE KEY-----`;
  expect(mask(text)).toBe(text.replace(filler, '[masked]').replace('abcd', '[masked]'));
});

function streamed(pieces, ends = true) {
  let shown = '';
  const stream = mask.stream((text) => (shown += text));
  for (const piece of pieces) stream.write(piece);
  if (ends) stream.end();
  return shown;
}

test('wherever a stream is split, it shows no part of a secret and loses nothing else', () => {
  const rest = (text) => text.replaceAll('[masked]', '');
  for (const text of [...named.map(plain), 'is opaque-value-1.', `is sk-ant-${filler}.`, `is ghp_${filler}.`]) {
    for (let at = 1; at < text.length; at++) {
      // A key's first letters may show: they reveal nothing, and a word that might end a question must not be held
      // back.
      const shown = rest(streamed([text.slice(0, at), text.slice(at)])).replace(/(?<=^is )[\w-]{1,3}/, '');
      expect.soft(shown, `${text} at ${at}`).toBe(rest(mask(text)));
    }
  }
  expect(leakIn(streamed([...numbered]))).toBeUndefined();
});

test.each([
  'Password: ',
  'Password:',
  'password again:',
  "Enter passphrase for key '/home/me/.ssh/id': ",
  "Password for 'https://me@example.com': ",
  'Continue? [y/N] ',
  'Press any key',
  'Listening on http://localhost:3000',
])('a stream shows %j at once', (question) => expect(streamed([question], false)).toBe(question));

test('the end of a text shows no part of a secret that began before it', () => {
  expect(mask.tail('is opaque-value-1 here', 10)).toBe('[masked] here');
});

test('text that is made to be slow is masked in linear time', () => {
  const begin = '-----BEGIN PRIVATE KEY-----';
  for (const piece of [
    'password ',
    'token=',
    ' ',
    'A',
    '://a:',
    '*:',
    '\\',
    'machine a ',
    begin,
    'Cookie: a=',
    '\x1b[m',
  ])
    expect(mask(`${begin}${piece.repeat(500_000 / piece.length)}`)).toContain(begin);
});

test.each([
  'const token = await next();',
  'let token = current',
  'self.password = password',
  'password = getpass.getpass()',
  'secret = os.environ["SECRET"]',
  'token = response.text',
  'token = None',
  "def login(user='', passwd='', acct=''):",
  'user, password = pair',
  'if (token == other || password === again) return token => token;',
  'connect(user=user, password=password)',
  'login(password: string, token: Token): void',
  'password = $(cat file); token = ${TOKEN}',
  'echo "password: "; rm -r build; echo "done"',
  'The login and password fields are required, and the password is hashed.',
  'password required',
  '--- PASS: TestLogin',
  'PWD=/home/me',
  'src/a.ts:1234:5:error:missing',
  'root:x:0:0:root:/root:/bin/bash',
  'docker run -u 1000:1000 http://localhost:3000/a@b',
  `if (pem.startsWith('-----BEGIN PRIVATE KEY-----'))\n  return createPrivateKeyFromString\n`,
  `-----BEGIN PUBLIC KEY-----\n${filler}\n-----END PUBLIC KEY-----`,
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
    'password = ',
    'machine a password ',
    'a:5432:b:c:',
    'Cookie: a=',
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
