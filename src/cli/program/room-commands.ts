import type { Builder } from './builder.ts';

export function addRoomCommands({ from }: Builder): void {
  const room = from(() => import('../commands/room.ts'));
  room.command('room', 'open the control room; with no seats it offers a boss, a task, the tour and setup');
  from(() => import('../commands/boss.ts')).command(
    'boss <provider> [args...]',
    'start here: chat with claude or codex as boss, beside the seats that it puts to work; its own arguments follow --',
  );
  room.command('attach <id>', "fill this terminal with a task's seat");
  from(() => import('../commands/demo.ts')).command(
    'demo',
    'open the control room on scripted seats; needs no CLI or key',
  );
}
