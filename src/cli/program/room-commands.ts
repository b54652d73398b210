import type { Builder } from './builder.ts';

export function addRoomCommands({ command, load }: Builder): void {
  command('room', 'open the control room').action(load(async () => (await import('../commands/room.ts')).room));
  command(
    'boss <provider> [args...]',
    'open the control room with claude or codex in a pane as boss; its own arguments follow --',
  ).action(load(async () => (await import('../commands/boss.ts')).boss));
  command('attach <id>', "fill this terminal with a task's seat").action(
    load(async () => (await import('../commands/attach.ts')).attach),
  );
  command('demo', 'open the control room on scripted seats; needs no CLI or key').action(
    load(async () => (await import('../commands/demo.ts')).demo),
  );
}
