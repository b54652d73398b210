import type { Builder } from './builder.ts';

export function addRoomCommands({ from }: Builder): void {
  const room = from(() => import('../commands/room.ts'));
  room.command('room', 'open the control room');
  from(() => import('../commands/boss.ts')).command(
    'boss <provider> [args...]',
    'open the control room with claude or codex in a pane as boss; its own arguments follow --',
  );
  room.command('attach <id>', "fill this terminal with a task's seat");
  from(() => import('../commands/demo.ts')).command(
    'demo',
    'open the control room on scripted seats; needs no CLI or key',
  );
}
