// The values of flags, read by the real command definitions. No command runs.
import { Command } from 'commander';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { builderFor } from '../../src/cli/program/builder.ts';
import { addScriptCommands } from '../../src/cli/program/script-commands.ts';
import { addWorkCommands } from '../../src/cli/program/work-commands.ts';
import { pipelineArguments } from '../../src/protocol/arguments.ts';
import { attempt, joined, mostly, recasing, runs } from './typing.ts';

const program = new Command();
for (const add of [addWorkCommands, addScriptCommands]) add(builderFor(program, {}, () => {}));

/** The flag's value, or undefined if it is refused as wrong usage. Any other error fails the test. */
function valueOf(command: string, flag: string, text: string) {
  const { options } = program.commands.find((each) => each.name() === command);
  const { value, error } = attempt(() => options.find(({ long }) => long === flag).parseArg(text));
  if (error) expect(error, `${flag} ${text}`).toMatchObject({ code: 'commander.invalidArgument' });
  return value;
}

const count = fc.integer({ min: 1, max: 999 });

test('a duration is the sum of its parts', () => {
  const seconds = { d: 86_400, h: 3600, m: 60, s: 1 };
  const parts = fc.array(fc.tuple(fc.oneof(count, fc.constant(1.5)), fc.constantFrom('d', 'h', 'm', 's')), {
    minLength: 1,
    maxLength: 3,
  });
  fc.assert(
    fc.property(parts, fc.constantFrom('', ' '), recasing, (all, gap, recase) => {
      const text = recase(all.map((part) => part.join('')).join(gap));
      const sum = all.reduce((total, [number, unit]) => total + number * seconds[unit], 0);
      expect(valueOf('run', '--timeout-seconds', text)).toBe(sum);
      const [before, since, after] = [Date.now(), valueOf('usage', '--since', text), Date.now()];
      expect(since + sum * 1000).toSatisfy((moment) => moment >= before && moment <= after);
    }),
  );
});

test('an amount of tokens or dollars is exact', () => {
  fc.assert(
    fc.property(count, recasing, (number, recase) => {
      expect(valueOf('run', '--max-tokens', recase(`${number / 100}k`))).toBe(number * 10);
      expect(valueOf('run', '--max-tokens', recase(`${number / 100}m`))).toBe(number * 10_000);
      expect(valueOf('run', '--max-cost-usd', `$${(number / 100).toFixed(2)}`)).toBe(number / 100);
    }),
  );
});

test('a date is local midnight or its own time, and a day that does not exist is refused', () => {
  const two = (max: number) => fc.nat(max).map((number) => String(number).padStart(2, '0'));
  const date = fc.oneof(two(32), fc.constantFrom('29', '30', '31'));
  fc.assert(
    fc.property(fc.integer({ min: 2000, max: 2040 }), two(13), date, two(23), (year, month, day, hour) => {
      const exists = month >= 1 && month <= 12 && day >= 1 && day <= new Date(year, month, 0).getDate();
      const since = (time: string) => valueOf('usage', '--since', `${year}-${month}-${day}${time}`);
      expect(since('')).toBe(exists ? new Date(year, month - 1, day).getTime() : undefined);
      expect(since(`T${hour}:30+08:00`)).toBe(exists ? Date.UTC(year, month - 1, day, hour - 8, 30) : undefined);
    }),
  );
});

const number = joined(
  mostly(['0', '1', '7', '.', 'k', 'm', 's'], ['-', ' ', ',', '$', 'e3', '0x', '１', 'Infinity', '9'.repeat(400)], 2),
);

test.for([
  ['--timeout-seconds', 'timeout_seconds'],
  ['--max-cost-usd', 'max_cost_usd'],
  ['--max-tokens', 'max_tokens'],
  ['--attempts', 'attempts'],
])('%s takes only a plain amount that the supervisor takes too', ([flag, name]) => {
  fc.assert(
    fc.property(number, (text) => {
      const value = valueOf('run', flag, text);
      pipelineArguments.parse({ [name]: value });
      if (/[-,]|e3|0x|Infinity/.test(text)) expect(value).toBeUndefined();
    }),
    { numRuns: runs * 2 },
  );
});

test('a list keeps each item, and is refused if one is empty or is a flag', () => {
  const item = mostly(['claude', 'Codex', ' a1 '], ['', ' ', '--land', 'a b']);
  fc.assert(
    fc.property(
      fc.array(item, { minLength: 1, maxLength: 4 }),
      fc.constantFrom('--after', '--fallback'),
      (items, flag) => {
        const names = items.map((each) => each.trim().toLowerCase());
        expect(valueOf('run', flag, items.join())).toEqual(
          names.every((name) => /^\w+$/.test(name)) ? names : undefined,
        );
      },
    ),
  );
});

test("a provider's option reaches it as it was typed, as a number only if that loses nothing", () => {
  fc.assert(
    fc.property(fc.oneof(number, fc.constantFrom('true', 'a=b', '')), (text) => {
      expect(String(valueOf('run', '--option', `name=${text}`).name)).toBe(text);
    }),
    { examples: [['007'], ['12345678901234567890']] },
  );
  expect(valueOf('run', '--option', 'name=12')).toEqual({ name: 12 });
});
