// One small feature as models would build and review it: the files, the commands and the answers, at their usual length.
import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { prepareOrdinaryProject } from '../support/ordinary-task.ts';
import type { Sandbox } from '../support/sandbox.ts';

export const brief = `Add coupons to the cart. total(lines, coupon) in src/cart.js should take { percent } or { cents }, round once at the end,
and never be negative. Keep total(lines) as it is. Put the coupon rules in src/coupon.js, and add tests. npm test must pass.`;

const cart = (result: string) => `exports.total = (lines, coupon) => {
  const sum = lines.reduce((all, { cents, count }) => all + cents * count, 0);
  return ${result};
};
`;
const coupon = (fixedAmount: string) => `exports.apply = (sum, { percent = 0, cents = 0 } = {}) => {
  if (percent < 0 || percent > 100) throw new RangeError('percent must be from 0 to 100');
  return Math.round(percent ? sum * (1 - percent / 100) : ${fixedAmount});
};
`;
const tests = (count: number, name: string, assertion: string) => `const { total } = require('../src/cart.js');
for (let n = 1; n <= ${count}; n++) require('node:test')('${name} ' + n, () => require('node:assert').equal(${assertion}));
`;
const line = 'Array.of({ cents: 100, count: n })';

const built = `Coupons now work in the cart, and \`npm test\` passes with 12 new tests.

## What changed

- \`src/coupon.js\` (new) has \`apply(sum, coupon)\`. A \`percent\` coupon scales the sum, and a \`cents\` coupon is taken off it. A percent outside 0 to 100 throws a \`RangeError\`.
- \`src/cart.js:3\` passes the sum of the lines through \`apply\`. Without a coupon the result is the same as before, so no caller has to change.
- \`test/coupon.test.js\` (new) covers percent coupons on carts of one to twelve items.

## Decisions

- Rounding happens once, after the discount, with \`Math.round\`. Rounding each line would drift by up to a cent a line.
- If a coupon has both fields, \`percent\` wins. The brief did not say, and stacking them seemed the more surprising choice.

## Checked

I ran \`npm test\` after the last edit, and the existing cart tests pass unchanged. I did not look at how the checkout page shows the discount, as nothing in this repository calls \`total\` yet.

**Status:** done
**Not covered:** none`;

const defect = 'A fixed coupon larger than the cart makes the total negative';
const findings = `The change is close, but it misses one requirement of the brief.

1. **High, traced.** \`src/coupon.js:3\`: ${defect}. One item of 100 cents with \`{ cents: 500 }\` gives -400, and the brief says that a total is never negative. Clamp the result at zero.
2. **Medium, traced.** \`test/coupon.test.js\` tries only \`percent\`. No test passes \`cents\`, which is why the first defect went unseen. Add a case where the coupon is larger than the cart.

The rest holds. Rounding happens once, \`total(lines)\` is unchanged because the coupon defaults to an empty object, and the range check on \`percent\` is right at both ends. I read the diff and the two source files, and ran nothing.

**Status:** done
**Not covered:** none
Verdict: fail`;

const fixed = `Both findings are fixed, and \`npm test\` passes.

- \`src/coupon.js:3\` now clamps a fixed coupon with \`Math.max(0, sum - cents)\`, so the reviewer's case gives 0 and not -400. A percent coupon could not go below zero, as its range is checked.
- \`test/fixed-coupon.test.js\` (new) has four carts that are smaller than their coupon. All four failed before the fix.

Nothing else changed. \`total(lines)\` still gives the plain sum, and rounding still happens once, after the discount.

**Status:** done
**Not covered:** none`;

const approval = `The change now meets the brief.

- \`src/coupon.js:3\` clamps at zero. I traced a coupon that is smaller than, equal to and larger than the cart.
- Both kinds of coupon have tests, and the new cases would fail without the clamp.
- \`total(lines)\` is unchanged, and rounding happens once.

One remark that need not hold it up: a negative \`cents\` raises the total. The brief does not cover that.

**Status:** done
**Not covered:** none
Verdict: pass`;

const build = `[[run cat src/cart.js]] [[write src/coupon.js ${coupon('sum - cents')}]]
  [[write src/cart.js ${cart("require('./coupon.js').apply(sum, coupon)")}]]
  [[write test/coupon.test.js ${tests(12, 'a percent coupon on a cart of', `total(${line}, { percent: 10 }), 90 * n`)}]]
  [[run npm test]] [[say ${built}]]`;
const fix = `[[run cat src/coupon.js]] [[write src/coupon.js ${coupon('Math.max(0, sum - cents)')}]]
  [[write test/fixed-coupon.test.js ${tests(4, 'a coupon larger than a cart of', `total(${line}, { cents: 500 }), 0`)}]]
  [[run npm test]] [[say ${fixed}]]`;

/** Commits the shop, and has the model play the builder and the reviewer. */
export function prepareFeature(box: Sandbox): void {
  const { project, env, model } = box;
  prepareOrdinaryProject(box);
  execFileSync('git', ['rm', '-rq', 'src', 'test'], { cwd: project, env });
  for (const folder of ['src', 'test']) mkdirSync(join(project, folder));
  writeFileSync(join(project, 'package.json'), JSON.stringify({ name: 'shop', scripts: { test: 'node --test' } }));
  writeFileSync(join(project, 'src/cart.js'), cart('sum'));
  writeFileSync(join(project, 'test/cart.test.js'), tests(24, 'the total of a cart of', `total(${line}), 100 * n`));
  execFileSync('/bin/sh', ['-c', 'git add -A && git commit -q -m "Add the cart"'], { cwd: project, env });

  let isFixed = false;
  model.scriptFor = (prompt: string) => {
    if (prompt.includes('"Verdict:')) return `[[run git diff]] [[say ${isFixed ? approval : findings}]]`;
    isFixed ||= prompt.includes(defect);
    return isFixed ? fix : build;
  };
}
