import { builtCommand } from './command.ts';
import { office } from './office.ts';
import type { OnEnd } from './shared.ts';
import { superviseWith } from './supervisor.ts';

/** The supervisor, the MCP server and the commands all have a small heap. `isWell` proves that the first two lived. */
export async function smallOffice(settings = {}, heapMiB = 512, onEnd?: OnEnd) {
  const smallHeap = `--max-old-space-size=${heapMiB}`;
  const opened = await office(settings, builtCommand.toSpliced(1, 0, smallHeap), onEnd);
  const pid = await superviseWith([smallHeap], opened.env);
  async function isWell() {
    await opened.boss.call('list');
    return (await opened.supervisorPid()) === pid;
  }
  return { ...opened, isWell };
}
