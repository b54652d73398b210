import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { keepLog, logBytes, logFailure } from '../../src/core/log.ts';

function openLog() {
  const folder = mkdtempSync(join(tmpdir(), 'seatmux-log-'));
  const before = globalThis.console;
  onTestFinished(() => {
    globalThis.console = before;
    rmSync(folder, { recursive: true, force: true });
  });
  const path = join(folder, 'supervisor.log');
  keepLog(path);
  return { folder, path };
}

test('the log rotates into one older file, and loses no entry between the two', () => {
  const { folder, path } = openLog();
  const count = 1000;
  for (let entry = 1; entry <= count; entry++) logFailure(`entry ${entry} ${'x'.repeat(15_000)}`);

  expect(readdirSync(folder)).toEqual(['supervisor.log', 'supervisor.log.1']);
  const files = [`${path}.1`, path];
  for (const file of files) {
    expect(statSync(file).size).toBeLessThan(logBytes + 16_000);
    expect(statSync(file).mode & 0o777).toBe(0o600);
  }
  const kept = files.flatMap((file) => [...readFileSync(file, 'utf8').matchAll(/^\S+Z entry (\d+)/gm)]);
  expect(kept.length).toBeGreaterThan(logBytes / 16_000);
  expect(kept.map(([, entry]) => Number(entry))).toEqual(kept.map((_, index) => count - kept.length + index + 1));
});

test('an entry is cut to size and cannot drive a terminal, and a lost folder stops nothing', () => {
  const { folder, path } = openLog();
  logFailure(new Error(`\x1b[2Jfirst ${'x'.repeat(logBytes)}`));
  logFailure('second');
  const text = readFileSync(path, 'utf8');
  expect(text).toMatch(/^\S+Z Error: first x[^]*\n\S+Z second\n$/);
  expect(text.length).toBeLessThan(30_000);

  rmSync(folder, { recursive: true });
  expect(() => logFailure('third')).not.toThrow();
});
