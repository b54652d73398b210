import wrapAnsi from 'wrap-ansi';
import { isTable } from '../../hosts/files/format.ts';
import type { ServerEntry } from '../../hosts/host.ts';
import type { Difference, Plan } from '../../hosts/setup/change.ts';
import { fromHome } from '../../text/paths.ts';

const columns = 110;

/** Shows only what seatmux writes, because the surrounding lines may contain API keys. */
export function planText(id: string, { differences, notes, disabledNote }: Plan, userHome: string | undefined): string {
  const places = [...new Set(differences.map(({ place }) => place))].flatMap((place) => {
    const here = differences.filter((difference) => difference.place === place);
    const lines =
      here[0]?.kind === 'skill' ? [here.map(({ sign, name }) => `${sign} ${name}`).join('  ')] : here.flatMap(linesOf);
    return [fromHome(place, userHome), ...lines.map((line) => `  ${line}`)];
  });
  return [
    places.length > 0 ? id : `${id}: nothing to change`,
    ...[...places, ...notes, ...(disabledNote ? [disabledNote] : [])].map((line) => `  ${line}`),
  ].join('\n');
}

function linesOf({ sign, name, value }: Difference): string[] {
  if (value === undefined) return [`${sign} ${name}`];
  if (!isTable(value)) return wrapped(`${sign} ${name}: ${valueText(value)}`, '');
  return [
    `${sign} ${name}`,
    ...Object.entries(value).flatMap(([key, inner]) => wrapped(`${key}: ${valueText(inner)}`, '    ')),
  ];
}

function wrapped(line: string, indent: string): string[] {
  return wrapAnsi(line, columns)
    .split('\n')
    .map((part, index) => `${indent}${index > 0 ? '  ' : ''}${part}`);
}

function valueText(value: unknown): string {
  if (Array.isArray(value)) return value.map(valueText).join(' ');
  if (!isTable(value)) return String(value);
  const values = new Set(Object.values(value).map(valueText));
  if (values.size === 1) return `${Object.keys(value).join(', ')}: ${[...values].join()}`;
  return JSON.stringify(value);
}

export function snippetText(
  id: string,
  { command, args, env, toolTimeoutSeconds }: ServerEntry,
  skills: string,
): string {
  return [
    `${id}: add this to its MCP servers by hand`,
    `  ${JSON.stringify({ mcpServers: { seatmux: { command, args, env } } })}`,
    `  If the host has a timeout for tool calls, set it to ${toolTimeoutSeconds} seconds. The skills are in ${skills}.`,
  ].join('\n');
}
