import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import type { Refusal } from '../protocol/refusal.ts';

/** Some hosts show the model only the structured reply, and some only the text. */
export function toolResult(reply: object): CallToolResult {
  return { structuredContent: { ...reply }, content: [{ type: 'text', text: JSON.stringify(reply) }] };
}

export function refusalResult(refusal: Refusal, notice?: string): CallToolResult {
  return { ...toolResult({ ...refusal.toJSON(), notice }), isError: true };
}
