import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, copyFileSync, mkdirSync, mkdtempSync, rmdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, type TestContext } from 'vitest';
import { command } from '../support/command.ts';
import { office } from '../support/office.ts';

const diskBytes = 8 * 2 ** 20;

/** An office whose seatmux home is on a small tmpfs, in a mount namespace of its own. */
export async function officeOnSmallDisk({ skip }: TestContext) {
  const disk = mkdtempSync(join(tmpdir(), 'seatmux-disk-'));
  onTestFinished(() => rmdirSync(disk));
  const isRoot = process.getuid() === 0;
  const mount = `mount -t tmpfs -o size=${diskBytes} tmpfs "$0" && echo && read _`;
  const holder = spawn('unshare', [isRoot ? '-m' : '-rm', 'sh', '-c', mount, disk]);
  const isMounted = await Promise.race([
    once(holder.stdout, 'data').then(() => true),
    once(holder, 'exit').then(
      () => false,
      () => false,
    ),
  ]);
  skip(!isMounted, 'This system allows no mount namespace.');
  onTestFinished(() => void holder.stdin.end());

  const enter = ['-t', `${holder.pid}`, '-m', ...(isRoot ? [] : ['-U', '--preserve-credentials'])];
  const seatmuxHome = join(disk, 'home');
  const opened = await office({}, ['nsenter', ...enter, 'env', `SEATMUX_HOME=${seatmuxHome}`, ...command]);
  const fromOutside = `/proc/${holder.pid}/root${disk}`;
  mkdirSync(join(fromOutside, 'home'));
  copyFileSync(opened.settingsFile, join(fromOutside, 'home/config.json'));
  const filler = join(fromOutside, 'filler');
  return {
    ...opened,
    seatmuxHome,
    fill: () => expect(() => appendFileSync(filler, Buffer.alloc(diskBytes))).toThrow('ENOSPC'),
    free: () => rmSync(filler),
    /** Returns a function that undoes the change. Unlike a file's mode, a read-only mount also stops root. */
    async makeReadOnly(name: string) {
      const path = join(seatmuxHome, name);
      await execa('nsenter', [...enter, 'mount', '--bind', '-o', 'ro', path, path]);
      return () => execa('nsenter', [...enter, 'umount', '-l', path]);
    },
  };
}
