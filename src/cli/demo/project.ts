import { spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const session = (refresh: string): string => `let pending;

export function refresh(fetchToken) {
${refresh}
}`;

const cart = (total: string): string => `export function total(lines, discount = 0) {
  const sum = lines.reduce((all, { price, count }) => all + price * count, 0);
${total}
}`;

/** A tiny project with real bugs, which the scripted workers really fix. */
const files = {
  'src/session.mjs': session('  pending = fetchToken();\n  return pending;'),
  'src/cart.mjs': cart('  return sum * (1 - discount);'),
  'test/login.mjs': `import { refresh } from '../src/session.mjs';

let calls = 0;
const fetchToken = async () => ++calls;
await Promise.all([refresh(fetchToken), refresh(fetchToken)]);
console.log(calls === 1 ? 'ok: two requests share one refresh' : 'FAILED: the token was refreshed twice');
process.exitCode = calls === 1 ? 0 : 1;
`,
};

export const fixed = {
  session: session('  pending ??= fetchToken().finally(() => (pending = undefined));\n  return pending;'),
  cart: cart('  const cents = Math.round(sum * (1 - discount) * 100);\n  return cents / 100;'),
  cartTest: `import assert from 'node:assert';
import { total } from '../src/cart.mjs';

assert.equal(total([{ price: 19.99, count: 3 }], 0.1), 53.97);`,
};

/** A new feature, whose first version passes its test but has a bug for the reviewer to find. */
export const coupon = {
  first: 'export const redeem = (total, amount) => total - amount;',
  second: 'export const redeem = (total, amount) => Math.max(0, total - amount);',
  test: `import assert from 'node:assert';
import { redeem } from '../src/coupon.mjs';

assert.equal(redeem(30, 5), 25);`,
  check: 'node test/coupon.mjs',
};

/** A feature whose first version fails its check. */
export const tax = {
  first: 'export const withTax = (total) => total + total * 8;',
  second: 'export const withTax = (total) => total + total * 0.08;',
  test: `import { withTax } from '../src/tax.mjs';

console.log('100 with tax: expected 108, got', withTax(100));
process.exitCode = withTax(100) === 108 ? 0 : 1;`,
  check: 'node test/tax.mjs',
};

export function writeFiles(folder: string, texts: Record<string, string>): void {
  for (const [name, text] of Object.entries(texts)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
}

/**
 * Returns whether the project became a repository, which needs git. The repository's config keeps the person's hooks
 * and signing keys out of merges.
 */
export function createProject(folder: string, { PATH }: NodeJS.ProcessEnv): boolean {
  writeFiles(folder, files);
  const config = {
    'user.name': 'Demo',
    'user.email': 'demo@example.com',
    'commit.gpgsign': 'false',
    'core.hooksPath': '/dev/null',
  };
  return [
    ['init'],
    ['symbolic-ref', 'HEAD', 'refs/heads/main'],
    ...Object.entries(config).map((pair) => ['config', ...pair]),
    ['add', '.'],
    ['commit', '-m', 'Open the shop'],
  ].every((words) => spawnSync('git', words, { cwd: folder, env: { PATH }, stdio: 'ignore' }).status === 0);
}
