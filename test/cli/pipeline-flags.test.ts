import { expect, test, vi } from 'vitest';
import { buildProgram } from '../../src/cli/program.ts';

const sent = vi.hoisted(() => []);
vi.mock('../../src/cli/connect.ts', () => ({
  connect: () => ({
    request(_, params) {
      sent.push(JSON.parse(JSON.stringify(params)));
      return Promise.resolve({ invocation_id: 'id' });
    },
  }),
}));

/** What `seatmux run` sends for these words, or its complaint about them. */
async function parsed(line: string, ...more: string[]) {
  const silent = { write() {} };
  const program = buildProgram({ install: { version: '0' }, env: {}, stdout: silent, stderr: silent }, () => {});
  program.commands.find((command) => command.name() === 'run').configureOutput({ writeErr() {} });
  const once = vi.spyOn(process, 'once').mockReturnValue(process);
  return program
    .parseAsync(['run', '--detach', '--no-stdin', ...line.split(' '), ...more], { from: 'user' })
    .then(
      () => sent.pop(),
      (error) => error.message,
    )
    .finally(() => once.mockRestore());
}

test('a plain task sends no field that an older supervisor would refuse', async () => {
  const known = ['request_id', 'provider', 'prompt', 'title', 'cwd', 'cwd_is_local', 'provider_options', 'queue'];
  expect(Object.keys(await parsed('codex hello'))).toEqual(known);
});

test('each flag becomes its argument, and lists take commas and repeats', async () => {
  const lists = '--after A1,b2 --after c3 --fallback claude --fallback Grok,pi';
  const limits = '--timeout-seconds 1h30m --max-cost-usd 0.5 --max-tokens 1.1m';
  expect(await parsed(`codex hello --review Claude --attempts 3 --land --keep-going ${lists} ${limits}`)).toMatchObject(
    {
      after: ['a1', 'b2', 'c3'],
      review: 'claude',
      attempts: 3,
      land: true,
      keep_going: true,
      fallback: ['claude', 'grok', 'pi'],
      timeout_seconds: 5400,
      max_cost_usd: 0.5,
      max_tokens: 1_100_000,
    },
  );
  expect(await parsed('codex hi --no-keep-going --timeout 90')).toMatchObject({
    keep_going: false,
    timeout_seconds: 90,
  });
});

test.for([
  ['--best-of a,b hello', ['a', 'b']],
  ['a hello --best-of a,b', ['a', 'b']],
  ['c hello --best-of a,b', ['c', 'a', 'b']],
  ['a hello --best-of b', ['a', 'b']],
  ['hello --best-of a --best-of a', ['a', 'a']],
])('the candidates of `run %s` are %j', async ([line, best_of]) => {
  const request = await parsed(line);
  expect(request).toMatchObject({ prompt: 'hello', best_of });
  expect(request).not.toHaveProperty('provider');
});

test.for([
  ['hello', "missing required argument 'brief'"],
  ['--best-of a,b', "missing required argument 'brief'"],
  ['codex --best-of a,b', "missing required argument 'brief'"],
  ['a hello --best-of a', '--best-of takes 2 to 8'],
  ['hello --best-of a,b --land', /--best-of .* cannot be used with .*--land/],
  ['a hello --after ', /--after .* Give up to 20 ids/],
  ['a hello --fallback b,,c', /--fallback .* is invalid/],
  ['a hello --review --land', /--review .* Give one provider or post/],
  ['a hello --check --land', /--check .* This looks like a flag/],
  ['a hello --attempts 11', /--attempts .* from 1 to 10/],
  ['a hello --timeout 0', /--timeout.* Give a time above 0/],
  ['a hello --timeout 5ms', /--timeout.* Give a time above 0/],
  ['a hello --max-cost-usd 1,50', /--max-cost-usd .* Give a dollar amount/],
  ['a hello --max-tokens 1.5', /--max-tokens .* Give a whole number/],
])('`run %s` is wrong usage', async ([line, complaint]) => {
  expect(await parsed(line)).toMatch(complaint);
});
