// Checks src/ in the current folder against .dependency-cruiser.cjs, and for cycles between sibling folders.
// dependency-cruiser's own folder rules also count a parent folder's files, so they cannot do the second check.
import { fileURLToPath } from 'node:url';
import { cruise, format } from 'dependency-cruiser';
import extractOptions from 'dependency-cruiser/config-utl/extract-depcruise-options';

/** The sibling folders that an import crosses between. Undefined if either file lies directly in their parent. */
function foldersCrossed(importer, imported) {
  const [from, to] = [importer, imported].map((path) => path.split('/').slice(0, -1));
  const depth = from.findIndex((name, index) => name !== to[index]);
  if (depth < 1 || depth >= to.length) return undefined;
  return [from, to].map((names) => names.slice(0, depth + 1).join('/'));
}

/** For each folder, the siblings that it depends on, each with one of the imports that cause this. */
function folderGraph(modules) {
  const graph = new Map();
  for (const { source, dependencies } of modules) {
    for (const { resolved } of dependencies) {
      const [from, to] = foldersCrossed(source, resolved) ?? [];
      if (from) graph.set(from, (graph.get(from) ?? new Map()).set(to, `${source} → ${resolved}`));
    }
  }
  return graph;
}

/** The imports along the shortest path from a folder back to itself, if there is such a path. */
function cycleThrough(start, graph) {
  const routes = new Map([[start, []]]);
  for (const [folder, route] of routes) {
    for (const [next, example] of graph.get(folder) ?? []) {
      if (next === start) return [...route, example];
      if (!routes.has(next)) routes.set(next, [...route, example]);
    }
  }
  return undefined;
}

const options = await extractOptions(fileURLToPath(new URL('../.dependency-cruiser.cjs', import.meta.url)));
const { output: result } = await cruise(['src'], options, options.enhancedResolveOptions);
const { output, exitCode } = await format(result, { outputType: 'err' });
console.log(output.trim());
if (exitCode > 0) process.exitCode = 1;

const graph = folderGraph(result.modules);
for (const folder of graph.keys()) {
  const cycle = cycleThrough(folder, graph);
  if (!cycle) continue;
  console.log(`\nerror no-folder-cycles: ${folder}/ depends on itself through its siblings:\n  ${cycle.join('\n  ')}`);
  process.exitCode = 1;
}
