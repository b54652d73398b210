// The policy that enforces a tier on Gemini CLI. The matching rule with the highest priority decides a call.
// No tier's rule names a read-only tool, so the person's own rules about reading still apply.
import type { Reach } from '../reach.ts';
import type { GeminiSettings, Rule } from './gemini-settings.ts';

const shell = 'run_shell_command';
const otherEffects = ['write_file', 'replace', 'web_fetch', 'activate_skill', 'mcp_*'];
/** Gemini CLI has no rule for these, and so would ask. */
const harmless = ['write_todos', 'list_background_processes', 'read_background_output'];
/** Over ACP, a subagent's request never reaches the client and so hangs. Plan mode would outlast the task. */
const unusable = ['invoke_agent', 'enter_plan_mode'];
const effects = [shell, ...otherEffects];

const tools: Record<Reach, { denied: string[]; asked: string[] }> = {
  nothing: { denied: ['*'], asked: [] },
  'screen-read': { denied: [...unusable, ...effects], asked: [] },
  read: { denied: [...unusable, ...otherEffects], asked: [shell] },
  write: { denied: unusable, asked: effects },
  full: { denied: unusable, asked: [] },
};

/** Of two rules with one priority, the first wins. */
const top = 999;

/** Returns TOML. seatmux's ask rule would override the person's deny rules, so their rules are repeated before it. */
export function policyFor(reach: Reach, own?: GeminiSettings): string {
  const { denied, asked } = tools[reach];
  const rules: Rule[] = [
    { toolName: denied, decision: 'deny', priority: top },
    ...(own?.projectDenials ?? []).map(neverAllowing),
    ...(own?.rules ?? []).map((rule) => neverAllowing({ ...rule, toolName: namesAmong(asked, rule) })),
    neverAllowing({ toolName: asked, decision: 'ask_user', priority: top }),
    { toolName: harmless, decision: 'allow', priority: 0 },
  ];
  return rules
    .filter(({ toolName }) => toolName.length > 0)
    .map(({ toolName, ...rest }) => {
      // Gemini CLI complains of a `commandPrefix` beside a list of names.
      const rule = { toolName: toolName.length === 1 ? toolName[0] : toolName, ...rest };
      return ['[[rule]]', ...pairsOf(rule), ''].join('\n');
    })
    .join('\n');
}

function namesAmong(asked: string[], { toolName, mcpName }: Rule): string[] {
  if (mcpName !== undefined) return asked.includes('mcp_*') ? toolName : [];
  if (toolName.includes('*')) return asked;
  return toolName.filter((name) => asked.includes(name.startsWith('mcp_') ? 'mcp_*' : name));
}

/** Turns an allow rule into an ask rule, so that it remains an exception to the deny rules after it. */
function neverAllowing(rule: Rule): Rule {
  if (rule.decision === 'deny') return { ...rule, priority: top };
  // Unless the rule has a pattern, Gemini CLI runs any command that it considers safe without asking.
  const hasPattern = rule.argsPattern || rule.commandPrefix || rule.commandRegex;
  return { ...rule, decision: 'ask_user', priority: top, ...(!hasPattern && { argsPattern: '.' }) };
}

/** TOML spells each value as JSON does, except for a table and the character DEL. */
function pairsOf(table: object): string[] {
  const spelt = (value: unknown): string =>
    value instanceof Object && !Array.isArray(value)
      ? `{ ${pairsOf(value).join(', ')} }`
      : JSON.stringify(value).replaceAll('\x7f', '\\u007f');
  return Object.entries(table).flatMap(([key, value]) =>
    value === undefined ? [] : `${spelt(key)} = ${spelt(value)}`,
  );
}
