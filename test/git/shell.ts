import { execa } from 'execa';

/** Returns a function that runs a script, by default in the sandbox's project, and resolves with its output. */
export function shellOf({ project, env }) {
  return async (script: string, cwd = project) =>
    (await execa('sh', ['-ec', script], { cwd, env, extendEnv: false })).stdout;
}

/** A script that commits a submodule with one file, `lib`. */
export const addSubmodule = (path) => `upstream="$HOME/${path.replace('/', '-')}.upstream"
  git init -q -b main "$upstream"; echo v1 >"$upstream/lib"; git -C "$upstream" add lib; git -C "$upstream" commit -qm v1
  git -c protocol.file.allow=always submodule add -q "$upstream" ${path}; git commit -qm ${path}`;
