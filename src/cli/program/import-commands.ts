import type { Builder } from './builder.ts';

export function addImportCommands({ group }: Builder): void {
  group('rules', 'the rules that allow and deny commands')
    .from(() => import('../commands/rules-import.ts'))
    .listing('import', 'list your Claude Code and Codex allow rules, and on a terminal offer to take them over');
}
