import type { Command } from 'commander';
import type { Builder } from './builder.ts';

export function addSetupCommands({ command, listing, load }: Builder): void {
  command('setup [host...]', 'register the server and the skills with the installed hosts, or with those named')
    .option('-y, --yes', 'do not ask first')
    .option('--dry-run', 'only show what would change')
    .option('--remove', 'take out what it put in')
    .action(load(async () => (await import('../commands/setup.ts')).setup));
  command('mcp', 'serve MCP on stdio, for a host')
    .option('--host <name>', 'the CLI that runs it, where its client name does not tell')
    .option('--large-replies', "the host's limit on a tool's output has been raised, as `setup` does for Codex")
    .action(load(async () => (await import('../commands/mcp.ts')).mcp));
  listing('status', 'say what is running; never starts a supervisor')
    .option('--tmux', "print a few marks for tmux's status line, or nothing when all is quiet")
    .action(load(async () => (await import('../commands/status.ts')).status));
  command('popup', 'open the control room until the last prompt is answered, for a tmux popup').action(
    load(async () => (await import('../commands/room.ts')).popup),
  );
  command('stop', 'stop the supervisor')
    .option('--force', 'interrupt the tasks that have not ended')
    .action(load(async () => (await import('../commands/stop.ts')).stop));

  const config = command('config', 'read and change the settings; a change is checked before it is written');
  const settings = (name: 'get' | 'set' | 'unset' | 'edit' | 'path', usage: string, description: string): Command =>
    config
      .command(`${name} ${usage}`.trim())
      .description(description)
      .action(load(async () => (await import('../commands/config.ts'))[name]));
  settings('get', '[key]', 'print a setting, such as providers.codex.tier, or all of them').option(
    '--json',
    'print JSON',
  );
  settings('set', '<key> <value>', 'change a setting; a list or a table is given as JSON');
  settings('unset', '<key>', 'go back to the default');
  settings('edit', '', 'open the settings in $VISUAL or $EDITOR');
  settings('path', '', 'print where the settings are');
  listing('cooldown [provider]', 'list the providers and models that are cooling down')
    .option('--clear', 'let them be used again')
    .option('--model <name>', 'with --clear: only this model')
    .action(load(async () => (await import('../commands/cooldown.ts')).cooldown));
  listing(
    'doctor',
    "check the settings, the home, git, the seat channel, each CLI's handshake and each host's registration; spends no tokens",
  ).action(load(async () => (await import('../commands/doctor.ts')).doctor));
}
