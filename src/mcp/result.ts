import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import type { Refusal } from '../protocol/refusal.ts';

/**
 * Some hosts show the model only the structured reply, and others only the text. So send both, unless the reply is
 * larger than `textBytes`.
 */
export function toolResult(reply: object, textBytes = Infinity): CallToolResult {
  const json = JSON.stringify(reply);
  const text = Buffer.byteLength(json) <= textBytes ? json : 'The reply is in structuredContent.';
  return { structuredContent: { ...reply }, content: [{ type: 'text', text }] };
}

export function refusalResult(refusal: Refusal, notice?: string): CallToolResult {
  return { ...toolResult({ ...refusal.toJSON(), notice }), isError: true };
}
