import type { Builder } from './builder.ts';

export function addSetupCommands({ from, group }: Builder): void {
  from(() => import('../commands/setup.ts'))
    .command(
      'setup [host...]',
      'add the MCP server and the skills to each installed host CLI, such as Claude Code, or only to the hosts that you name',
    )
    .option('-y, --yes', 'do not ask for confirmation')
    .option('--dry-run', 'only show what would change')
    .option('--remove', 'remove what setup added');
  from(async () => ({ mcp: (await import('../../mcp/server.ts')).serveMcp }))
    .command('mcp', 'run the MCP server on stdio; a host CLI starts this command')
    .option('--host <name>', 'the CLI that runs the server, if its MCP client name does not identify it')
    .option(
      '--large-replies',
      "send larger replies, because the host's limit on tool output has been raised, as `setup` does for Codex",
    );
  from(() => import('../commands/status.ts'))
    .listing('status', 'show what is running; never starts a supervisor')
    .option('--tmux', "print short counts for tmux's status line, or nothing if there is nothing to report");
  from(() => import('../commands/room.ts')).command(
    'popup',
    'open the control room, and close it when the last prompt is answered; meant for a tmux popup',
  );
  from(() => import('../commands/stop.ts'))
    .command('stop', 'stop the supervisor, the background process that runs the seats')
    .option('--force', 'stop even if tasks are unfinished, and interrupt them');

  const config = group('config', 'read and change the settings; each change is validated before it is saved').from(
    () => import('../commands/config.ts'),
  );
  config.listing('get [key]', 'print a setting, such as providers.codex.tier, or all of them');
  config.command('set <key> <value>', 'change a setting; give a list or an object as JSON');
  config.command('unset <key>', 'reset a setting to its default');
  config.command('edit', 'open the settings in $VISUAL or $EDITOR');
  config.command('path', 'print the path of the settings file');
  from(() => import('../commands/cooldown.ts'))
    .listing(
      'cooldown [provider]',
      'list the providers and models that are cooling down: paused after a login, billing or quota error',
    )
    .option('--clear', 'end the cooldowns, so that those providers can be used again')
    .option('--model <name>', 'with --clear: clear only the cooldowns that block this model');
  from(() => import('../commands/models.ts')).listing(
    'models <provider>',
    'list the models and efforts that a CLI offers and the settings allow; spends no tokens',
  );
  from(() => import('../commands/doctor.ts')).listing(
    'doctor [provider]',
    "look for problems in the settings, the seatmux home, git, the channel to seats, each CLI's handshake and each host's registration; name a provider to check only that CLI; spends no tokens",
  );
}
