// `npm run bench [NAME…]`. Every figure is a ratio within one run, so it says little about the machine.
import { availableParallelism, cpus } from 'node:os';
import { feature } from './feature.ts';
import { longHistory } from './long-history.ts';
import { overSsh } from './machines.ts';
import { meetingOverhead } from './meeting.ts';
import { peers } from './peers.ts';
import { prompts } from './prompts.ts';
import { roomCpu, roomKeys } from './room-streaming.ts';
import { roomHeap } from './room-heap.ts';
import { roomIdle } from './room-idle.ts';
import { growth, manySeats, warmTurn } from './scale.ts';
import { startUp } from './start-up.ts';
import { taskOverheads } from './task-overhead.ts';
import { teamFind } from './team-find.ts';

const benchmarks = {
  ...taskOverheads,
  prompts,
  feature,
  peers,
  ssh: overSsh,
  'start-up': startUp,
  'warm-turn': warmTurn,
  meeting: meetingOverhead,
  'many-seats': manySeats,
  'long-history': longHistory,
  growth,
  'team-find': teamFind,
  'room-cpu': roomCpu,
  'room-keys': roomKeys,
  'room-idle': roomIdle,
  'room-heap': roomHeap,
};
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
