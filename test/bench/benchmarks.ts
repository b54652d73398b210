import { chain } from './chain.ts';
import { feature } from './feature.ts';
import { largeLanding } from './landing.ts';
import { longHistory } from './long-history.ts';
import { overSsh } from './machines.ts';
import { manySeats, manySeatsOverSsh } from './many-seats.ts';
import { meetingOverhead } from './meeting.ts';
import { peers } from './peers.ts';
import { prompts } from './prompts.ts';
import { roomHeap } from './room-heap.ts';
import { roomIdle } from './room-idle.ts';
import { roomKeys, roomLongList } from './room-keys.ts';
import { roomCpu } from './room-streaming.ts';
import { growth, warmTurn } from './scale.ts';
import { startUp } from './start-up.ts';
import { taskOverheads } from './task-overhead.ts';
import { teamFind } from './team-find.ts';

/** Each yields the figures that docs/performance.md lists under its name. */
export const benchmarks = {
  ...taskOverheads,
  prompts,
  feature,
  peers,
  ssh: overSsh,
  'start-up': startUp,
  'warm-turn': warmTurn,
  chain,
  landing: largeLanding,
  meeting: meetingOverhead,
  'many-seats': manySeats,
  'many-seats-ssh': manySeatsOverSsh,
  'long-history': longHistory,
  growth,
  'team-find': teamFind,
  'room-cpu': roomCpu,
  'room-keys': roomKeys,
  'room-list': roomLongList,
  'room-idle': roomIdle,
  'room-heap': roomHeap,
};
