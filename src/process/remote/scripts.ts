// The scripts that run on a remote machine. The prefix only ever starts `/bin/sh`, and the scripts go to its stdin. It
// therefore does not matter whether a prefix parses its arguments again, and no value appears in a process list. Each
// script is one compound command, so the shell runs none of it until all of it has arrived.
import { shellWord } from '../../text/shell-word.ts';
import type { Command } from '../machine.ts';
import { linkVariable, seatVariable } from '../marker.ts';
import { serverPattern, stampFor, stampVariable, tmuxPattern } from '../shared-servers.ts';

export const farShell = '/bin/sh';

const isShellName = (name: string): boolean => /^[A-Za-z_]\w*$/.test(name);

/** The separator that ends each field of a script's output. It also separates the first field from a login banner. */
export const markOf = (token: string): Buffer => Buffer.from(`\x1e${token}`);
const marking = (token: string): string => `mark() { printf '%s\\036${token}' "\${1-}"; }`;

/**
 * `end_marked VALUE` ends the processes whose marker begins with VALUE, and fails if one survives. As on the local
 * machine, it spares shared servers and tmux sessions that others opened. A tmux server exits with its last session.
 */
const ending = `
bearers() {
  if [ -e /proc/self/environ ]; then
    for file in $(grep -l -e "${seatVariable}=$1" -e "=${stampFor(seatVariable, '$1')}" /proc/[0-9]*/environ); do
      file=\${file%/*}; printf '%s ' "\${file#/proc/}"; cat $file/cmdline $file/environ | tr '\\0\\n' '  '; echo
    done
  else
    ps axeww -o pid= -o command= |
      awk -v name=${seatVariable} -v kind=${stampFor(seatVariable, '')} -v value="$1" 'index($0, name "=" value) || index($0, "=" kind value)'
  fi
}
is_stamp_from_client() {
  case $1 in *,0) ;; *) tmux -S "\${1%,*,*}" show-options -gv update-environment </dev/null | grep -q ${stampVariable};; esac
}
marked() {
  bearers "$1" | grep -aEv '^ *[0-9]+ (${tmuxPattern}|${serverPattern})' | while read -r pid words; do
    case " $words" in
      *" TMUX="[!\\ ]*,*,*)
        case $words in *" ${stampVariable}=${stampFor(seatVariable, '$1')}"*) ;; *) continue;; esac
        pane=\${words##* TMUX=}; is_stamp_from_client "\${pane%% *}" || continue;;
    esac
    case $words in *${seatVariable}=*) echo $pid;; esac
  done
}
end_marked() {
  naps=0
  while pids=$(marked "$1"); [ -n "$pids" ]; do
    [ $naps -lt 140 ] || return 1
    if [ $naps -eq 0 ]; then kill -s TERM $pids; elif [ $naps -ge 40 ]; then kill -s KILL $pids; fi
    if sleep 0.05; then naps=$((naps + 1)); else sleep 1; naps=$((naps + 20)); fi
  done
}`;

/**
 * Serves short commands, any number at once. It prints four fields about the machine, and then three for each
 * job that has ended: its number and exit code, its stdout and its stderr.
 */
export function linkScript(token: string, folderName: string): string {
  return `{
${marking(token)}
cd /
folder=$HOME/.seatmux/links/${folderName}
{ [ -n "$HOME" ] && (umask 077; mkdir -p "$folder"); } 2>/dev/null ||
  { folder=\${TMPDIR:-/tmp}/seatmux-${folderName}; mkdir -m 700 "$folder"; } || exit
trap : HUP TERM PIPE
mark; mark "$HOME"; mark "\${TMPDIR:-/tmp}"; mark "$folder"; mark "\${${linkVariable}-}"
${farShell} -s "$folder" | while read -r job code; do
  mark " $job $code"
  for part in out err; do [ ! -s "$folder/$job.$part" ] || cat "$folder/$job.$part"; mark; done
  [ ! -e "$folder/$job.out" ] || rm -f "$folder/$job.out" "$folder/$job.err"
done
rm -rf "$folder"
exit
}
`;
}

/** Without a script, the job is a ping. */
export function jobScript(job: number, script: string | undefined): string {
  if (script === undefined) return `echo ${job} 0\n`;
  return `{ (\n${script}\n) </dev/null >"$1/${job}.out" 2>"$1/${job}.err"; echo ${job} $?; } &\n`;
}

/**
 * Runs one long command on the session's own stdin and stdout. It prints a mark, the command's output, a mark and the
 * exit code, so output that ends without the code means a broken link. When stdin closes or the command ends, the
 * script ends the process group, and every process that has left the group but still has `marker`.
 */
export function sessionScript(token: string, marker: string, command: Command): string {
  return `{
${marking(token)}
${ending}
end_all() { trap '' TERM; kill -s TERM 0; end_marked ${marker}; }
exec 3>&2 2>/dev/null
trap : TERM
unset TMUX TMUX_PANE
mark
{ ${seatVariable}=${marker} cat; exec >/dev/null; sleep 0.5 || sleep 1; end_all; kill -s KILL 0; } 3>&- | {
  trap : TERM
  (
exec 2>&3 3>&-
${markedCommandScript(command, marker)}
  )
  code=$?
  end_all
  trap - TERM
  { sleep 1; kill -s KILL 0; } </dev/null >/dev/null 3>&- &
  mark; mark $code
}
exit
}
`;
}

export function commandScript({ argv, cwd, env, without = [] }: Command): string {
  // A shell cannot export every name that a variable may have.
  const odd = Object.entries(env).flatMap(([name, value]) => (isShellName(name) ? [] : `${name}=${value}`));
  return [
    `cd ${shellWord(cwd)} || exit 127`,
    unsetScript(without),
    ...Object.entries(env).flatMap(([name, value]) => (isShellName(name) ? `export ${name}=${shellWord(value)}` : [])),
    `exec ${[...(odd.length > 0 ? ['env', '--', ...odd] : []), ...argv].map(shellWord).join(' ')}`,
  ].join('\n');
}

/** Runs a command whose tree `endMarkedScript` can find. */
export function markedCommandScript(command: Command, marker: string): string {
  const env = { ...command.env, [seatVariable]: marker, [stampVariable]: stampFor(seatVariable, marker) };
  return commandScript({ ...command, env });
}

export function unsetScript(names: string[]): string {
  return names.some(isShellName) ? `command unset ${names.filter(isShellName).join(' ')} 2>/dev/null` : '';
}

export function endMarkedScript(marker: string): string {
  return `${ending}\nend_marked ${shellWord(marker)}`;
}

export function listMarkedScript(marker: string): string {
  return `${ending}\nmarked ${shellWord(marker)}`;
}

export function locateScript(name: string, path: string | undefined): string {
  const test = '[ -f "$file" ] && [ -x "$file" ] && printf %s "$file" && exit';
  if (name.includes('/')) return `file=${shellWord(name)}; ${test}`;
  return `path=${path === undefined ? '$PATH' : shellWord(path)}; IFS=:; set -f
for folder in $path; do file=$folder/${shellWord(name)}; case $file in /?*/*) ${test};; esac; done; exit 1`;
}

/** Not every system has `realpath` or `readlink -f`. The script allows for a folder being created between two tests. */
export function realPathScript(path: string): string {
  return `path=${shellWord(path)} rest=
until [ -d "\${path:=/}" ]; do
  if [ -L "$path" ]; then
    [ -e "$path" ] && to=$(readlink "$path" && echo .) || exit 1
    to=\${to%??}
    case $to in /*) path=$to;; *) path=\${path%/*}/$to;; esac
  else
    [ -z "$rest" ] || [ ! -e "$path" ] || [ -d "$path" ] || exit 1
    rest=/\${path##*/}$rest path=\${path%/*}
  fi
done
cd -P "$path" && printf %s "$PWD$rest"`;
}
