import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { buildProgram } from '../src/cli/program.ts';

const root = new URL('../', import.meta.url);
const pages = ['README.md', ...readdirSync(new URL('docs', root)).map((name) => `docs/${name}`)].filter((name) =>
  name.endsWith('.md'),
);
const read = (url) => readFileSync(url, 'utf8');
const anchorsOf = (text) =>
  [...text.matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

test.each(pages)('every link of %s leads somewhere', (page) => {
  const url = new URL(page, root);
  const broken = [...read(url).matchAll(/\]\((?!https:)([^)#\s]*)#?([^)\s]*)\)/g)].filter(([, path, anchor]) => {
    const target = path ? new URL(path, url) : url;
    return !existsSync(target) || (anchor && !anchorsOf(read(target)).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});

test('the README leads to every page', () => {
  const readme = read(new URL('README.md', root));
  expect(pages.slice(1).filter((page) => !readme.includes(`(${page}`))).toEqual([]);
});

/** Why the command line would be wrong usage, if it would. Nothing is run. */
function faultOf(line) {
  const program = buildProgram({ install: { version: '0' } }, () => {});
  const disarm = (command) => {
    command.configureOutput({ writeErr() {}, writeOut() {} }).commands.forEach(disarm);
    if (command.commands.length === 0) command.action(() => {});
  };
  disarm(program);
  const words = line.match(/"[^"]*"|'[^']*'|\S+/g).map((word) => word.replace(/^(["'])(.*)\1$/, '$2'));
  try {
    program.parse(words, { from: 'user' });
    return [];
  } catch (error) {
    return error.exitCode === 0 ? [] : `${line}: ${error.message}`;
  }
}

test('every example in the manual is a command that seatmux takes', () => {
  const blocks = pages.flatMap((page) => read(new URL(page, root)).match(/^```sh\n[^]*?^```/gm) ?? []);
  const lines = blocks.flatMap((block) =>
    [...block.replaceAll('\\\n', '').matchAll(/(?:^|\| )seatmux +([^#\s].*?)(?: +[#>&].*)?$/gm)].map(
      ([, line]) => line,
    ),
  );
  expect(lines.length).toBeGreaterThan(20);
  expect(faultOf('run codex --no-such-flag x')).toContain('unknown option');
  expect(lines.flatMap(faultOf)).toEqual([]);
});
