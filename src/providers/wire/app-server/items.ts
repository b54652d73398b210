// Codex's work items, in seatmux's terms.
import type { ToolKind } from '../../../protocol/transcript.ts';
import type { SeatEvent } from '../../provider.ts';
import { fileDiff, hunksOf, oneLine } from '../tool-text.ts';
import type { Change, Item } from './messages.ts';
import { withoutHook } from './sandbox-hook.ts';
import { scriptOf } from './shell-line.ts';

type ToolItem = Exclude<Item, { type: 'agentMessage' | 'userMessage' | 'hookPrompt' }>;

const kinds: Record<ToolItem['type'], ToolKind> = {
  commandExecution: 'command',
  fileChange: 'edit',
  imageView: 'read',
  webSearch: 'search',
  mcpToolCall: 'other',
  collabAgentToolCall: 'other',
};

export function pathsOf(changes: Change[]): string[] {
  return changes.flatMap(({ path, kind }) => (kind.move_path ? [path, kind.move_path] : [path]));
}

/** For a file that is added or deleted, Codex's `diff` is the file's plain text. */
export function diffOf(changes: Change[]): string {
  return changes
    .map(({ path, kind, diff }) => {
      if (kind.type === 'add') return fileDiff('/dev/null', path, hunksOf('', diff));
      if (kind.type === 'delete') return fileDiff(path, '/dev/null', hunksOf(diff, ''));
      return fileDiff(path, kind.move_path ?? path, diff.replace(/\n$/, ''));
    })
    .join('\n');
}

export function toolStarted(item: ToolItem): SeatEvent {
  const started = (name: string, subject: string, diff?: string): SeatEvent => {
    return { type: 'tool_started', id: item.id, name, kind: kinds[item.type], summary: oneLine(subject), diff };
  };
  switch (item.type) {
    case 'commandExecution':
      return started('shell', withoutHook(scriptOf(item.command) ?? item.command));
    case 'fileChange':
      return started('apply_patch', pathsOf(item.changes).join(', '), diffOf(item.changes));
    case 'mcpToolCall':
      return started(`mcp__${item.server}__${item.tool}`, JSON.stringify(item.arguments ?? {}));
    case 'webSearch':
      return started('web_search', item.query ?? '');
    case 'imageView':
      return started('view_image', item.path);
    case 'collabAgentToolCall':
      return started(item.tool, item.prompt ?? '');
  }
}

export function toolFinished(item: ToolItem): SeatEvent {
  const finished = { type: 'tool_finished', id: item.id, ok: (item.status ?? 'completed') === 'completed' } as const;
  if (item.type === 'commandExecution') {
    return { ...finished, output: item.aggregatedOutput ?? '', exit_code: item.exitCode ?? undefined };
  }
  if (item.type !== 'mcpToolCall') return { ...finished, output: '' };
  const texts = item.result?.content.flatMap(({ text }) => text ?? []) ?? [];
  return { ...finished, output: item.error?.message ?? texts.join('\n') };
}
