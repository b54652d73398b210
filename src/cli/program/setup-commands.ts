import type { Builder } from './builder.ts';

export function addSetupCommands({ from, group }: Builder): void {
  from(() => import('../commands/setup.ts'))
    .command('setup [host...]', 'register the server and the skills with the installed hosts, or with those named')
    .option('-y, --yes', 'do not ask first')
    .option('--dry-run', 'only show what would change')
    .option('--remove', 'take out what it put in');
  from(async () => ({ mcp: (await import('../../mcp/server.ts')).serveMcp }))
    .command('mcp', 'serve MCP on stdio, for a host')
    .option('--host <name>', 'the CLI that runs it, where its client name does not tell')
    .option('--large-replies', "the host's limit on a tool's output has been raised, as `setup` does for Codex");
  from(() => import('../commands/status.ts'))
    .listing('status', 'say what is running; never starts a supervisor')
    .option('--tmux', "print a few marks for tmux's status line, or nothing when all is quiet");
  from(() => import('../commands/room.ts')).command(
    'popup',
    'open the control room until the last prompt is answered, for a tmux popup',
  );
  from(() => import('../commands/stop.ts'))
    .command('stop', 'stop the supervisor')
    .option('--force', 'interrupt the tasks that have not ended');

  const config = group('config', 'read and change the settings; a change is checked before it is written').from(
    () => import('../commands/config.ts'),
  );
  config.listing('get [key]', 'print a setting, such as providers.codex.tier, or all of them');
  config.command('set <key> <value>', 'change a setting; a list or a table is given as JSON');
  config.command('unset <key>', 'go back to the default');
  config.command('edit', 'open the settings in $VISUAL or $EDITOR');
  config.command('path', 'print where the settings are');
  from(() => import('../commands/cooldown.ts'))
    .listing('cooldown [provider]', 'list the providers and models that are cooling down')
    .option('--clear', 'let them be used again')
    .option('--model <name>', 'with --clear: only this model');
  from(() => import('../commands/models.ts')).listing(
    'models <provider>',
    'list the models and efforts that a CLI offers and the settings allow; spends no tokens',
  );
  from(() => import('../commands/doctor.ts')).listing(
    'doctor [provider]',
    "check the settings, the home, git, the seat channel, each CLI's handshake and each host's registration; with a provider, only that CLI; spends no tokens",
  );
}
