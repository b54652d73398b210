// `npm run soak -- [--tasks N] [--bosses N] [--kill-ms N] [--seed N]`. See docs/reliability.md.
import { randomInt } from 'node:crypto';
import { parseArgs } from 'node:util';
import { audit } from './audit.ts';
import { coverageOf } from './coverage.ts';
import { whyNoUpgrade } from './installs.ts';
import { count } from './ledger.ts';
import { isHead } from './pipeline-audit.ts';
import { soak } from './soak.ts';

const defaults = { tasks: 2000, bosses: 4, 'kill-ms': 1500, seed: randomInt(1, 1e6) };
const { values } = parseArgs({
  options: Object.fromEntries(Object.keys(defaults).map((name) => [name, { type: 'string' }])),
});
const [tasks, bosses, killMs, seed] = Object.entries(defaults).map(([name, usual]) => {
  const [value, least] = [Number(values[name] ?? usual), name === 'bosses' ? 2 : 1];
  if (Number.isInteger(value) && value >= least) return value;
  console.error(`--${name} takes a whole number from ${least} up.`);
  return process.exit(2);
});

console.log(`Seed ${seed}: ${tasks} tasks and rounds from ${bosses} bosses, with a kill about every ${killMs} ms.`);
if (whyNoUpgrade) console.log(whyNoUpgrade);
const start = performance.now();
const { ledger, evidence, log } = await soak({
  seed,
  bosses,
  killMs,
  upgradeAfter: tasks / 5,
  wantsMore: ({ accepted }) => accepted.size < tasks,
});

for (const task of evidence.tasks) {
  const kind = task.meeting
    ? 'member turns'
    : task.part_of
      ? 'parts of pipelines'
      : isHead(task)
        ? 'pipelines'
        : 'tasks';
  count(ledger, `${kind} ${task.status}`);
}
for (const { status } of evidence.rounds) count(ledger, `rounds ${status}`);
for (const { by } of evidence.decisions) count(ledger, `prompts closed by the ${by}`);
const told = new Set(ledger.ends.map(({ id }) => id));
const counts = {
  ...ledger.counts,
  ...coverageOf(ledger, evidence),
  'results delivered again': ledger.ends.length - told.size,
  'results delivered whose receipt was lost': [...told].filter((id) => !ledger.accepted.has(id)).length,
  seconds: Math.round((performance.now() - start) / 1000),
};
for (const [what, number] of Object.entries(counts).sort()) console.log(`${String(number).padStart(6)}  ${what}`);

const faults = audit(ledger, evidence);
if (log) console.log(`\nThe supervisors logged:\n${log}`);
console.log(`\n${faults.join('\n') || 'The audit found no fault.'}`);
console.log(whyNoUpgrade ?? `After the upgrade, the old supervisor ${ledger.upgrade.oldSupervisor}.`);
process.exit(faults.length > 0 || log ? 1 : 0);
