// The policy that keeps Gemini CLI to a tier. The matching rule of highest priority decides a call.
// No rule here names a tool that only reads, so the person's own rules about reading still apply.
import type { Reach } from '../reach.ts';

type Rule = Record<string, string | number | string[]>;

const shell = 'run_shell_command';
const otherEffects = ['write_file', 'replace', 'web_fetch', 'activate_skill', 'mcp_*'];
/** Gemini CLI has no rule for these, and so would ask. */
const harmless = ['write_todos', 'list_background_processes', 'read_background_output'];
/** Over ACP a subagent's request reaches nobody, and waits for ever. Plan mode would outlast the task. */
const unusable = ['invoke_agent', 'enter_plan_mode'];

const deny = (toolName: string[]): Rule => ({ toolName, decision: 'deny', priority: 999 });
/** Unless the rule has a pattern, Gemini CLI runs a command that it takes for safe without asking. */
const ask = (toolName: string[]): Rule => ({ toolName, decision: 'ask_user', priority: 999, argsPattern: '.' });
const always = [deny(unusable), { toolName: harmless, decision: 'allow', priority: 0 }];

const rules: Record<Reach, Rule[]> = {
  nothing: [deny(['*'])],
  'screen-read': [...always, deny([shell, ...otherEffects])],
  read: [...always, deny(otherEffects), ask([shell])],
  write: [...always, ask([shell, ...otherEffects])],
  full: always,
};

/** TOML. Each of these values is spelt there as it is in JSON. */
export function policyFor(reach: Reach): string {
  const lines = (rule: Rule): string[] =>
    Object.entries(rule).map(([key, value]) => `${key} = ${JSON.stringify(value)}`);
  return rules[reach].flatMap((rule) => ['[[rule]]', ...lines(rule), '']).join('\n');
}
