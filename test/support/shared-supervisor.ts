// Starting a supervisor and running its first task takes longer than most tests. A supervisor inherits nothing from the
// client that starts it, so the tests of a file can share one, each with its own sandbox, settings and boss.
import { mkdirSync, symlinkSync } from 'node:fs';
import { afterAll, beforeEach, onTestFinished } from 'vitest';
import { locateHome } from '../../src/settings/home.ts';
import type { Sandbox } from './sandbox.ts';
import { askFromHere, stopFromHere } from './socket-client.ts';

/**
 * The sandboxes that the running supervisor has served. The first contains its home. All are kept until the supervisor
 * stops, because warm seats may still use them.
 */
const served: Sandbox[] = [];
let isOffered = false;

/**
 * Call it at the top of a file. The first office of each test then reuses the supervisor and the history of the earlier
 * tests.
 */
export function shareSupervisor() {
  beforeEach(() => {
    isOffered = true;
    return () => (isOffered = false);
  });
  afterAll(retire);
}

/** Call it first in a test that needs an empty history, has a second boss, or is about the supervisor's start or end. */
export function ownSupervisor() {
  isOffered = false;
}

/**
 * Gives the sandbox the shared seatmux home, and takes over its clean-up. Returns false if this test does not share.
 */
export function joinSharedSupervisor(box: Sandbox) {
  if (!isOffered) return false;
  isOffered = false;
  const homeOf = ({ env }: Sandbox) => locateHome(env).folder;
  if (served.length === 0) mkdirSync(homeOf(box));
  else symlinkSync(homeOf(served[0]), homeOf(box));
  served.push(box);
  onTestFinished(async ({ task }) => {
    if (task.result?.state === 'fail' || !(await isAtRest(box))) await retire();
  });
  return true;
}

/** Whether the supervisor has no unfinished task or cooldown that could affect the next test. */
async function isAtRest({ env }: Sandbox) {
  const [status, cooldowns] = await Promise.all([askFromHere(env, 'status'), askFromHere(env, 'cooldowns')]);
  return status?.running === 0 && status.queued === 0 && cooldowns?.length === 0;
}

async function retire() {
  const boxes = served.splice(0);
  if (boxes.length > 0) await stopFromHere(boxes[0].env);
  await Promise.all(boxes.map((box) => box.close()));
}
