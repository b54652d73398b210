import type { Route } from './script.ts';

const mostRoutes = 32;

/**
 * Follows `cd` through a script, from left to right. After `cd x &&` the shell is certainly in x. After any other
 * operator (a "joint"), the `cd` may have failed or been skipped, so the shell may be in any folder seen so far.
 */
export class FolderTrail {
  here: Route[] = [[]];
  private ever: Route[] = [[]];
  /** Where the last command leads if it succeeds. */
  private moved?: Route[];
  private lastJoint = ';';

  /** Records a `cd`. Returns false if there are too many routes to follow. */
  move(target: string): boolean {
    if (this.ever.length + this.here.length > mostRoutes) return false;
    const moved = this.here.map((route) => [...route, target]);
    this.ever = [...this.ever, ...moved];
    this.moved = [';', '&&'].includes(this.lastJoint) ? moved : [...this.here, ...moved];
    return true;
  }

  join(joint: string): void {
    if (joint === '&&') this.here = this.moved ?? this.here;
    else if (this.moved || !['|', '|&', '!'].includes(joint)) this.here = this.ever;
    this.moved = undefined;
    this.lastJoint = joint;
  }

  /** Calls `read`, then restores the trail. A substitution runs in a subshell, so its `cd` has no effect outside. */
  apart(read: () => void): void {
    const { here, ever, moved, lastJoint } = this;
    Object.assign(this, { ever: here, moved: undefined, lastJoint: ';' });
    read();
    Object.assign(this, { here, ever, moved, lastJoint });
  }
}
