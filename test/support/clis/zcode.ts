import { join } from 'node:path';
import { fixture, writeLauncher } from '../fixture.ts';

export async function setUp({ bin, url }) {
  await writeLauncher(join(bin, 'zcode'), [process.execPath, fixture('stand-ins/zcode.mjs')]);
  return { ZCODE_STAND_IN_URL: url };
}
