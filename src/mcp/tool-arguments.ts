import { Refusal } from '../protocol/refusal.ts';
import { coerceArguments } from '../text/coerce-arguments.ts';
import { didYouMean } from '../text/nearest.ts';
import { parseArguments } from '../text/schema-issue.ts';
import { commonArguments, type Tool } from './tool.ts';
import { tools } from './tools.ts';

export function parseCall(
  name: string,
  input: Record<string, unknown> = {},
): { tool: Tool; bossId?: string; args: Record<string, unknown> } {
  const tool = tools.find((each) => each.name === name);
  if (!tool) {
    const names = tools.map((each) => each.name);
    throw new Refusal('not_found', `There is no tool named ${JSON.stringify(name.slice(0, 100))}.`, {
      next: `${didYouMean(name, names)}The tools are: ${names.join(', ')}.`,
    });
  }
  const schema = tool.schema.extend(commonArguments);
  const given = coerceArguments(schema, input) as Record<string, unknown>;
  const misplaced = 'provider_options' in tool.schema.shape && ['model', 'effort'].find((key) => key in given);
  if (misplaced) {
    throw new Refusal('invalid_argument', `The argument "${misplaced}" belongs inside provider_options.`, {
      next: `Pass provider_options: {"${misplaced}": …}.`,
    });
  }
  const { manager_session_id, ...args } = parseArguments(schema, given);
  return { tool, bossId: manager_session_id as string | undefined, args };
}
