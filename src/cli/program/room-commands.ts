import type { Builder } from './builder.ts';

export function addRoomCommands({ from }: Builder): void {
  const room = from(() => import('../commands/room.ts'));
  room.command('room', 'open the control room, where you watch and direct the seats (the agents that seatmux runs)');
  from(() => import('../commands/boss.ts')).command(
    'boss <provider> [args...]',
    'chat with claude or codex as the boss, and watch the seats that it starts; put arguments for that CLI after --',
  );
  room.command('attach <id>', "show one task's seat in the whole terminal");
  from(() => import('../commands/demo.ts')).command(
    'demo',
    'try the control room with simulated seats; needs no agent CLI or API key',
  );
}
