// What a model runs while it fixes a small bug.
import { execFileSync } from 'node:child_process';
import { mkdirSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Sandbox } from './sandbox.ts';

export const ordinaryCommands = [
  'pwd',
  'ls',
  'git status --short',
  'git log --oneline -5',
  'cat package.json',
  'rg -n sum src',
  "find . -name '*.js' -not -path './node_modules/*'",
  "sed -n '1,20p' src/sum.js",
  'grep -rn sum test | head -5',
  'wc -l src/sum.js',
  "sed -i.old 's/a - b/a + b/' src/sum.js && rm src/sum.js.old",
  'mkdir -p build',
  'cp src/sum.js build/sum.js',
  'npm test',
  'git diff',
  'git add -A',
  "git commit -q -m 'Fix the sum'",
];

/** The project's files. Its test starts a server and a child process, as real tests do. */
const files = {
  'package.json': JSON.stringify({ name: 'sum', private: true, scripts: { test: 'node --test test/sum.test.js' } }),
  'src/sum.js': 'exports.sum = (a, b) => a - b;\n',
  'test/sum.test.js': `const { sum } = require('../src/sum.js');
require('node:test')('sum', async () => {
  const server = require('node:http').createServer((_, reply) => reply.end(String(sum(1, 2)))).listen(0, '127.0.0.1');
  await require('node:events').once(server, 'listening');
  const text = await fetch('http://127.0.0.1:' + server.address().port).then((reply) => reply.text());
  server.close().closeAllConnections();
  require('node:assert').equal(text, '3');
});
`,
};

/** Commits the project that the commands work on, and puts npm on the PATH. */
export function prepareOrdinaryProject({ root, project, env }: Pick<Sandbox, 'root' | 'project' | 'env'>) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(project, name)), { recursive: true });
    writeFileSync(join(project, name), text);
  }
  execFileSync('/bin/sh', ['-c', 'git add -A && git commit -q -m "Add the sum"'], { cwd: project, env });
  symlinkSync(realpathSync(join(dirname(process.execPath), 'npm')), join(root, 'bin/npm'));
  writeFileSync(join(env.HOME, '.npmrc'), 'update-notifier=false\n');
}
