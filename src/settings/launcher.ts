// Version managers such as mise and nvm install each Node release, with its global packages, in its own folder. An
// upgrade may delete the old folder, so a saved command that starts seatmux must not depend on the current paths.
import { existsSync, realpathSync } from 'node:fs';
import { shellWord } from '../text/shell-word.ts';

const oldestNode = '20.19';

/** The paths of Node and of seatmux's script. */
export type Paths = [node: string, script: string];

/** Homebrew and snap delete a release's folder when they upgrade Node, so prefer their link to the current release. */
export function lastingNode(node: string): string {
  const link = node
    .replace(/\/Cellar\/([^/]+)\/[^/]+\//, '/opt/$1/')
    .replace(/\/snap\/node\/\d+\//, '/snap/node/current/');
  return link !== node && existsSync(link) && realpathSync(link) === node ? link : node;
}

/** Splits a path such as `~/.nvm/versions/node/v22.9.0/bin/node` around its release. */
function aroundRelease(node: string): [before: string, release: string, after: string] | undefined {
  const [, before, release, after] = /^(.*[^\d.])(\d+\.\d+\.\d+(?:_\d+)?)(.*)$/s.exec(node) ?? [];
  return before && release && after ? [before, release, after] : undefined;
}

/** The same paths under another release of Node. */
export function underRelease(paths: Paths, other: string): Paths {
  const [before = '', release = ''] = aroundRelease(paths[0]) ?? [];
  const move = (path: string): string =>
    path.startsWith(before + release) ? before + other + path.slice((before + release).length) : path;
  return [move(paths[0]), move(paths[1])];
}

/**
 * Returns a shell script that runs seatmux from these paths, or from another Node release once they are gone. Returns
 * undefined if Node's path contains no release number.
 */
export function launcherFor([node, script]: Paths): string | undefined {
  const parts = aroundRelease(node);
  if (!parts) return undefined;
  const [before, release, after] = parts;
  const inside = script.startsWith(before + release) && script.slice((before + release).length);
  const check = `process.exit(+(process.versions.node.localeCompare("${oldestNode}", "en", { numeric: true }) < 0))`;
  return `# Runs seatmux with the release of Node that it was set up with, or with a newer one once that has gone.
release=${release}
before=${shellWord(before)}
after=${shellWord(after)}
use() { node=$before$1$after script=${inside ? `$before$1${shellWord(inside)}` : shellWord(script)}; }
works() { [ -f "$script" ] && "$node" -e '${check}' </dev/null >/dev/null 2>&1; }

use $release
[ -x "$node" ] && [ -f "$script" ] && exec "$node" "$script" "$@"

releases=$(
  for node in "$before"[0-9]*.*.*"$after"; do
    [ -x "$node" ] && node=\${node#"$before"} && echo "\${node%"$after"}"
  done | command -p sort -t. -k1,1nr -k2,2nr -k3,3nr
)
for each in $(echo "$releases" | command -p grep "^\${release%%.*}[.]") $releases; do
  use $each
  works && exec "$node" "$script" "$@"
done

use $release
node=node
works && exec node "$script" "$@"
command -v seatmux >/dev/null && exec seatmux "$@"
echo "seatmux was set up with Node $release, and no Node that is installed now has it." \\
  'Install seatmux again, then run: seatmux setup' >&2
exit 127
`;
}
