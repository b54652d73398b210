import { resolve } from 'node:path';
import type { RulePart } from '../../protocol/rules.ts';
import type { Tier } from '../../protocol/task.ts';
import { SettingsFile } from '../../settings/settings-file.ts';
import { safeLine } from '../../text/safe-text.ts';
import { shellWord } from '../../text/shell-word.ts';
import { connect } from '../connect.ts';
import type { Context, ExitCode, JsonFlag } from '../context.ts';
import { print } from '../print/output.ts';

interface Flags extends JsonFlag {
  cwd?: string;
  tier?: Tier;
  read?: boolean;
}

const outcomes = {
  allow: 'The command would run without asking',
  deny: 'The command would be denied',
  ask: 'The command would need approval',
};

/** A single argument is a whole shell line. Several arguments are one command, whose quotes the shell has removed. */
export async function test(context: Context, words: string[], { json, cwd = '.', tier, read }: Flags): ExitCode {
  // Fail on broken settings. The supervisor would use the last valid ones, and hide a mistake in the rule under test.
  new SettingsFile(context.home.settings).strict();
  const quoted = words.map((word) => (/^\w+=[\w./:-]*$/.test(word) ? word : shellWord(word)));
  const command = words.length === 1 ? words[0]! : quoted.join(' ');
  const access = read ? 'read' : 'write';
  const trial = await connect(context).request('try_rules', { command, cwd: resolve(cwd), tier, access });
  const lines = [
    `${outcomes[trial.decision]} in the tier ${trial.tier}${trial.rule ? ` (${trial.rule})` : ''}.`,
    ...trial.parts.map(partLine),
    ...(trial.patterns ?? []).map((pattern) => `Suggested allow rule: ${pattern}`),
  ];
  print(
    context,
    { json },
    trial,
    `${lines.map((line) => (line.startsWith(' ') ? '  ' : '') + safeLine(line.trim())).join('\n')}\n`,
  );
}

function partLine({ decision, text, rule, why }: RulePart): string {
  return ` ${decision}: ${text} (${rule ?? why})`;
}
