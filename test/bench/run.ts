// `npm run bench [NAME…]`. Every figure is a ratio within one run, so it says little about the machine.
import { availableParallelism, cpus } from 'node:os';
import { setup } from '../support/build.ts';

// The figures are for a command that is laid out like the packed release. The support files read its path as they load.
await setup();
const { benchmarks } = await import('./benchmarks.ts');
const wanted = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(benchmarks);

console.log(`Node ${process.version}, ${process.platform}, ${availableParallelism()} cores of ${cpus()[0]?.model}\n`);
console.log('| Figure | seatmux | Baseline | Ratio | Target | |\n|---|---|---|---|---|---|');
for (const name of wanted) {
  if (!benchmarks[name])
    throw new Error(`No benchmark is named ${name}. There are: ${Object.keys(benchmarks).join(', ')}.`);
  for await (const { name: figure, ours, baseline, unit, target } of benchmarks[name]()) {
    const ratio = ours === 0 ? 0 : ours / baseline;
    const amounts = [ours, baseline]
      .map((amount) => `${amount.toFixed(amount < 10 && unit ? 1 : 0)} ${unit}`.trim())
      .join(' | ');
    console.log(
      `| ${figure} | ${amounts} | ${ratio.toFixed(target < 0.1 ? 4 : 2)} | ${target.toFixed(2)} | ${ratio <= target ? 'met' : 'MISSED'} |`,
    );
  }
}
