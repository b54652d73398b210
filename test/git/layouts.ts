// Scripts that turn a sandbox's project into the kinds of repository that people have.

/**
 * Adds the checked-out submodule `sub`. It contains `a`, `b` and the submodule `deep`, which has the same two files.
 */
export const submodules = `git config --global protocol.file.allow always
  for name in deep sub; do
    git init -q ../$name
    (cd ../$name; echo a >a; echo b >b; echo '*.log' >.gitignore
     [ $name = deep ] || git submodule -q add ../deep; git add .; git commit -qm x)
  done
  git submodule -q add ../sub; git submodule -q update --init --recursive; git commit -qm x
`;

/** `in/a` is checked out. `out/a` and `out/b` are not. */
export const sparse = (options: string) => `mkdir in out; echo a >in/a; echo a >out/a; echo b >out/b
  git add .; git commit -qm x; git sparse-checkout set ${options} in
`;

/** Gives the repository in this folder settings that would make git create `~/ran`. */
export const trap = `mkdir -p "$(git rev-parse --git-path info)"; echo '* filter=own' >"$(git rev-parse --git-path info/attributes)"
  git config filter.own.clean 'touch ~/ran; cat'; git config filter.own.required true
  git config core.fsmonitor 'touch ~/ran'
`;
