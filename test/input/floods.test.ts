import { expect, test } from 'vitest';
import { Refusal } from '../../src/protocol/refusal.ts';
import { flood, floods } from './floods.ts';

// At these sizes, a reader whose time grew with the square of its input would not finish.
test.each(floods)('%s gets through %d MiB of what troubles it most', async (_, mebibytes, read, pieces) => {
  for (const piece of pieces) {
    try {
      await read(flood(piece, mebibytes * 2 ** 20));
    } catch (error) {
      expect(error, `${JSON.stringify(piece).slice(0, 80)}: ${error.stack}`).toBeInstanceOf(Refusal);
    }
  }
});
