// Pi's tools, in seatmux's terms.
import * as z from 'zod';
import type { Action } from '../../../protocol/prompt.ts';
import type { SeatEvent } from '../../provider.ts';
import { fileDiff, hunksOf, oneLine, withoutLineNumbers } from '../tool-text.ts';
import { readingTools } from './asking.ts';
import type { AskedCall, ToolInput } from './messages.ts';

const writeSchema = z.object({ content: z.string() });
const editSchema = z.object({ edits: z.array(z.object({ oldText: z.string(), newText: z.string() })) });
const summaryKeys = ['command', 'pattern', 'path', 'question'];

/** An input that does not fit its tool's shape is `other`, and is shown whole. */
export function actionOf({ tool, input, path, isConfined }: AskedCall): Action {
  if (tool === 'bash' && typeof input.command === 'string')
    return { type: 'command', command: input.command, isConfined };
  if (path === undefined) return { type: 'other' };
  if (readingTools.includes(tool)) return { type: 'read', paths: [path] };
  const diff = diffOf(tool, input, path);
  return diff === undefined ? { type: 'other' } : { type: 'edit', paths: [path], diff };
}

export function toolStarted(id: string, name: string, input: ToolInput): SeatEvent {
  const subject = summaryKeys.map((key) => input[key]).find((value) => typeof value === 'string');
  const diff = typeof input.path === 'string' ? diffOf(name, input, input.path) : undefined;
  return { type: 'tool_started', id, name, summary: oneLine(subject ?? JSON.stringify(input)), diff };
}

function diffOf(tool: string, input: ToolInput, path: string): string | undefined {
  const written = tool === 'write' ? writeSchema.safeParse(input).data : undefined;
  if (written) return fileDiff(path, path, hunksOf('', written.content));
  const edited = tool === 'edit' ? editSchema.safeParse(input).data : undefined;
  const hunks = edited?.edits.map(({ oldText, newText }) => hunksOf(oldText, newText)).join('\n');
  return hunks && fileDiff(path, path, withoutLineNumbers(hunks));
}
