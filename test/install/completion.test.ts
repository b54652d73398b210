import { existsSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import which from 'which';
import { command } from '../support/command.ts';
import { office } from '../support/office.ts';
import { openTerminal } from '../support/terminal.ts';

/** Each shell's start-up file, with the line that docs/install.md gives. */
const shells = {
  bash: ['.bashrc', `PS1='ready> '; eval "$(seatmux completion bash)"`],
  zsh: ['.zshrc', `PS1='ready> '; autoload -U compinit; compinit -uD; eval "$(seatmux completion zsh)"`],
  fish: [
    '.config/fish/config.fish',
    `function fish_prompt; echo 'ready> '; end; set fish_autosuggestion_enabled 0; seatmux completion fish | source`,
  ],
};

test.for(Object.keys(shells))(
  'Tab in %s completes commands, flags, providers, folders and ids',
  async (name, { skip }) => {
    const shell = await which(name, { nothrow: true });
    skip(!shell, `${name} is not installed`);
    const { boss, env, root, home, project } = await office();
    const task = await boss.start('[[run true]]', { title: 'a: $(touch owned) `touch owned` \x1b[2J' });
    const { prompt_id } = await boss.prompt(task);
    symlinkSync(command[1], join(root, 'bin/seatmux'));
    mkdirSync(join(project, 'somewhere'));
    // With this folder in place, fish does not start reading every manual page.
    mkdirSync(join(home, '.local/share/fish/generated_completions'), { recursive: true });
    mkdirSync(join(home, '.config/fish'), { recursive: true });
    writeFileSync(join(home, shells[name][0]), shells[name][1]);

    const terminal = openTerminal([shell, '-i'], { env: { ...env, TERM: 'xterm' }, cwd: project, columns: 120 });
    await terminal.shows('ready>');
    for (const [typed, completed] of [
      ['doc', 'doctor'],
      ['config uns', 'config unset'],
      ['run --wor', 'run --worktree'],
      ['run --tier fu', 'run --tier full'],
      ['run --tier=fu', 'run --tier=full'],
      ['run --model x scr', 'run --model x scripted'],
      ['run --cwd some', 'run --cwd somewhere/'],
      ['meet --with codex,cla', 'meet --with codex,claude'],
      ['cancel ', `cancel ${task.invocation_id}`],
      ['allow ', `allow ${prompt_id}`],
    ]) {
      terminal.press(`seatmux ${typed}\t`);
      await terminal.shows(`ready> seatmux ${completed}`);
      terminal.press('\x15');
      await terminal.hides('ready> seatmux');
    }
    expect(existsSync(join(project, 'owned'))).toBe(false);
  },
);

test('completion offers only what fits, and starts no supervisor', async () => {
  const { boss, script, supervisorPid, settingsFile } = await office({ providers: { codebuddy: { enabled: false } } });
  const offered = async (...words) =>
    (await script(['complete', '--', ...words])).stdout.split('\n').flatMap((line) => line.split('\t')[0] || []);
  expect(await offered('show', '')).toEqual([]);
  expect(await offered('run', 'cod')).toEqual(['codex']);
  expect(await offered('run', 'codex', '')).toEqual([]);
  expect(await offered('run', '--', '--')).toEqual([]);
  expect(await offered('help', 'su')).toEqual([]);
  expect(await offered('help', 'doc')).toEqual(['doctor']);
  expect(await offered('config', 'get', 'providers.codebuddy.ena')).toEqual(['providers.codebuddy.enabled']);
  expect(await offered('usage', '--by', 'pro')).toEqual(['provider', 'project']);
  expect(await offered('usage', '--since', 't')).toEqual(['today']);
  expect(await offered('events', '--since', '')).toEqual(['now']);
  expect(await supervisorPid()).toBeUndefined();

  const { invocation_id } = await boss.run('[[say done]]');
  expect([await offered('show', ''), await offered('cancel', '')]).toEqual([[invocation_id], []]);
  writeFileSync(settingsFile, '{ broken');
  expect(await offered('run', 'cla')).toEqual(['claude']);
});
