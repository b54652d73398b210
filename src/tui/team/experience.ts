// Starting what a department built, where the person can see it and stop it.
import { execFile, spawnSync } from 'node:child_process';
import { promisify } from 'node:util';
import { messageOf } from '../../protocol/refusal.ts';
import type { Board, Card } from '../../protocol/team.ts';
import { revealed } from '../../text/safe-text.ts';
import { shellWord } from '../../text/shell-word.ts';
import { t } from '../../text/words.ts';
import type { Room } from '../room.ts';
import { showNotice } from '../sheets/notice.ts';
import { ReadFirst } from './read-first.ts';

/**
 * The script that runs the command. It survives ctrl-c, and waits for enter so that the output can be read. It disables
 * ctrl-z, which would leave no process reading the terminal.
 */
const runner = `
modes=$(stty -g); stty susp undef quit undef
trap 'stopped=1' INT
printf '%s\\n' "$3"
cd -- "$1" && /bin/sh -c "$2"
status=$?
[ -n "$stopped" ] && status=0
[ "$status" = 0 ] || printf '\\n%s %s\\n%s' "$4" "$status" "$5"
stty "$modes"; stty susp undef quit undef
printf '\\n%s' "$6"
read -r _
stty "$modes"
exit "$status"
`;

interface Launch {
  folder: string;
  command: string;
  entryPoint: string;
}

export function startExperience(room: Room, { cwd }: Board, experience: NonNullable<Card['experience']>): void {
  const launch = { folder: cwd, command: experience.start_command ?? '', entryPoint: experience.entry_point };
  room.open(
    new ReadFirst(room, {
      title: t('Run this as you? A department wrote it.'),
      parts: [
        ['Command', launch.command, 'code'],
        ['Folder', cwd],
        ['Entry point', launch.entryPoint],
      ],
      verb: 'run it',
      run: () =>
        void (room.env.TMUX ? inPane : onThisTerminal)(room, launch).catch((error: Failure) => {
          const lines = [error.stderr?.trim() || messageOf(error), ...waysOf(launch)];
          showNotice(room, { title: t('The command failed'), lines, tone: 'bad' });
        }),
    }),
  );
}

type Failure = { stderr?: string };

function waysOf({ folder, command, entryPoint }: Launch): string[] {
  return [
    t('Tried: {command}', { command }),
    t('By hand: run it after {cd}, and go to {entry}', { cd: `\`cd ${shellWord(folder)}\``, entry: entryPoint }),
  ].map(revealed);
}

/** The arguments for `/bin/sh`. None may end in a semicolon, which tmux would take as the end of its command. */
function argumentsOf(launch: Launch): string[] {
  const { folder, command, entryPoint } = launch;
  const heading = revealed(`$ ${command}\n${t('Entry point')}: ${entryPoint}\n${t('Ctrl-c stops it.')}\n`);
  const texts = [heading, t('It failed with the exit code'), `${waysOf(launch).join('\n')}\n`, t('Enter goes back.')];
  return ['-c', runner, 'sh', `${folder}/.`, `${command}\n`, ...texts];
}

async function inPane({ env }: Room, launch: Launch): Promise<void> {
  const place = env.TMUX_PANE ? ['-t', env.TMUX_PANE] : [];
  const split = ['split-window', ...place, '-e', `PATH=${env.PATH}`, '--', '/bin/sh', ...argumentsOf(launch)];
  await promisify(execFile)('tmux', split, { env });
}

function onThisTerminal(room: Room, launch: Launch): Promise<void> {
  return new Promise((resolve, reject) => {
    const options = { stdio: 'inherit', env: room.env } as const;
    const { status, error } = room.lend(() => spawnSync('/bin/sh', argumentsOf(launch), options));
    if (error ?? status) reject(error ?? new Error(`${t('It failed with the exit code')} ${status}`));
    else resolve();
  });
}
