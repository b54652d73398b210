import { execa } from 'execa';

/** Runs scripts in a sandbox's project, or in another folder, and gives their output. */
export function shellOf({ project, env }) {
  return async (script: string, cwd = project) =>
    (await execa('sh', ['-ec', script], { cwd, env, extendEnv: false })).stdout;
}
