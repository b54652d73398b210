import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { copyInto } from '../../src/git/copy-into.ts';
import { Repository } from '../../src/git/repository.ts';
import { places, sandboxOn } from '../support/both-machines.ts';
import { shellOf } from './shell.ts';

const put = 'put() { for file do mkdir -p "./$(dirname "./$file")"; echo mine >"./$file"; done; }\n';

describe.for(places)('%s', (place) => {
  /** The destination is the empty folder `../copy`. */
  async function open(script: string) {
    const { project, env, machine } = await sandboxOn(place);
    const sh = shellOf({ project, env });
    await sh(`${put}mkdir ../copy; printf '%s\\n' node_modules secrets '*.local' >.gitignore; git add .; ${script}`);
    const copy = (entries: string[], prefix?: string, signal?: AbortSignal) =>
      copyInto(new Repository(machine, project, env, signal), join(project, '../copy'), entries, prefix);
    const copied = async () =>
      (await sh('cd ../copy; find . ! -type d -print0'))
        .split('\0')
        .filter(Boolean)
        .map((path) => path.slice(2))
        .sort();
    return { sh, copy, copied, env };
  }

  test.for([
    ['dot files', 'put .env .env.local a/.env', '.env*', ['.env', '.env.local']],
    ['choices', 'put c/a.pem c/b.key c/c.txt', 'c/*.{pem,key}', ['c/a.pem', 'c/b.key']],
    [
      'any depth, but not inside an ignored folder',
      'put .env.local a/b/.env.local node_modules/x/.env.local node_modules/.env.local',
      '**/.env.local',
      ['.env.local', 'a/b/.env.local'],
    ],
    ['folders', 'put p/a/node_modules/x/y p/a/other', 'p/*/node_modules', ['p/a/node_modules/x/y']],
    [
      'an ignored folder that it names',
      'put secrets/a.pem secrets/b secrets/c/d.pem',
      'secrets/*.pem',
      ['secrets/a.pem'],
    ],
    ['the depths of such a folder', 'put secrets/c/d/e.pem secrets/b', 'secrets/**/*.pem', ['secrets/c/d/e.pem']],
    ['choices with slashes', 'put secrets/a.pem b.pem c.pem', '{secrets/a,b}.pem', ['b.pem', 'secrets/a.pem']],
    ['no tracked file', 'put .env.example; git add .; put .env', '.env*', ['.env']],
    ['the untracked part of a folder', 'put c/d/tracked; git add .; put c/d/new', 'c/*', ['c/d/new']],
    ['nothing in .git', 'git init -q secrets; put secrets/config', '{**,secrets/**}/config', ['secrets/config']],
    [
      'odd names',
      `put '-a b.pem' "it's\né/\\$x.pem" '(a)/*.pem'`,
      '**/*.pem',
      ['(a)/*.pem', '-a b.pem', "it's\né/$x.pem"],
    ],
    ['only itself, if it exists', `put '[ab]' a`, '[ab]', ['[ab]']],
    [
      'files in a submodule',
      'git init -q sub; put sub/a.pem; (cd sub; git add .; git commit -qm x); git add sub 2>&1; put sub/b.pem',
      '**/*.pem',
      ['sub/b.pem'],
    ],
  ] as const)('a glob matches %s', async ([, script, glob, files]) => {
    const { copy, copied } = await open(script);
    expect(await copy([glob])).toEqual([]);
    expect(await copied()).toEqual(files);
  });

  test('entries start in a folder whose name is no glob, and those that match nothing are given back', async () => {
    const { copy, copied } = await open(`put 'app/[id]/.env' 'app/[id]/key' app/i/.env a.pem`);
    expect(await copy(['*.pem', '.env*', 'key', 'gone'], 'app/[id]')).toEqual(['*.pem', 'gone']);
    expect(await copied()).toEqual(['app/[id]/.env', 'app/[id]/key']);
  });

  test('modes are kept, a named link is copied as its target, and a link in a folder stays a link', async () => {
    const { sh, copy } = await open('put ../real d/run; chmod 750 d/run d; ln -s ../real .env; ln -s run d/link');
    await copy(['.env', 'd']);
    expect(await sh('cd ../copy; ls -ld .env d d/link d/run | cut -c1; find d -perm 750; cat .env')).toBe(
      '-\nd\nl\n-\nd\nd/run\nmine',
    );
  });

  test('no link in the destination leads the copy out of it', async () => {
    const { sh, copy } = await open(`put .env d/file d/deep/file e/file config/new/key
      mkdir ../out ../copy/d; echo theirs >../out/file; cd ../copy
      ln -s ../out/file .env; ln -s ../../out/file d/file; ln -s ../../out d/deep; ln -s ../out e; ln -s ../out config`);
    await copy(['.env', 'd', 'e']);
    await expect(copy(['config/new/key'])).rejects.toThrow('a symlink in its path leads outside the worktree');
    expect(await sh('ls ../out; cat ../out/file')).toBe('file\ntheirs');
    expect(await sh('cd ../copy; cat .env d/file d/deep/file e/file')).toBe('mine\nmine\nmine\nmine');
  });

  test('a link that stays inside the destination is followed', async () => {
    const { sh, copy } = await open('put real/key; ln -s real config; cd ../copy; mkdir real; ln -s real config');
    await copy(['config/key']);
    expect(await sh('cat ../copy/real/key')).toBe('mine');
  });

  test.for([
    ['Linux', '--reflink=auto'],
    ['Darwin', '-c'],
    ['BusyBox', 'none'],
  ])('the cp of %s is asked to clone if it can, and a failed clone is copied', async ([system, flag]) => {
    const { sh, copy, copied, env } = await open('put d/file');
    await sh(`cd ${env.PATH.split(':')[0]}; echo 'echo ${system}' >uname
      echo 'case $1 in -c) echo $1 >>~/flags; exit 1;; --reflink=auto) [ ${system} = Linux ] || exit 1
        [ $2 != --version ] || exit 0; echo $1 >>~/flags; shift;; esac; exec /bin/cp "$@"' >cp; chmod +x cp uname`);
    await copy(['d']);
    expect([await copied(), await sh('cat ~/flags || echo none')]).toEqual([['d/file'], flag]);
  });

  test('an abort stops it', async () => {
    const { copy } = await open('put .env');
    await expect(copy(['.env'], '', AbortSignal.abort(new Error('Stopped.')))).rejects.toThrow('Stopped.');
  });
});
