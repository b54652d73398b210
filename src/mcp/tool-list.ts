import type { Tool as ListedTool, ToolAnnotations } from '@modelcontextprotocol/sdk/types.js';
import * as z from 'zod';
import { commonArguments, type Tool } from './tool.ts';
import { tools } from './tools.ts';

const annotations: Record<Tool['effect'], ToolAnnotations> = {
  reads: { readOnlyHint: true, openWorldHint: false },
  changes: { destructiveHint: false, idempotentHint: true, openWorldHint: false },
  dispatches: { destructiveHint: true, openWorldHint: true },
  destroys: { destructiveHint: true, openWorldHint: false },
};

/** MCP clients also validate a refusal against this schema, so every field except `next` is optional. */
export function replySchemaOf({ reply }: Tool): z.ZodObject {
  return reply.partial().extend({
    next: z.string(),
    notice: z.string().optional(),
    error: z.object({ code: z.string(), message: z.string() }).optional(),
    replacement: z.looseObject({}).optional(),
  });
}

export function listTools(): ListedTool[] {
  return tools.map((tool) => {
    const { name, description, effect, schema } = tool;
    const inputSchema = jsonSchemaOf(schema.extend(commonArguments));
    // zod's input form of an object allows unknown fields, so a client accepts those that a later release adds.
    const outputSchema = jsonSchemaOf(name === 'wait' ? replySchemaOf(tool) : outlineOf(replySchemaOf(tool)), 'input');
    return { name, description, inputSchema, outputSchema, annotations: annotations[effect] };
  });
}

/**
 * Keeps only a reply's top-level fields. Some hosts load output schemas too, so only `wait` describes tasks and rounds
 * in full.
 */
function outlineOf(reply: z.ZodObject): z.ZodObject {
  const outline = (field: z.core.SomeType): z.core.SomeType => {
    if (field instanceof z.ZodOptional) return z.optional(outline(field.unwrap()));
    if (field instanceof z.ZodArray) return z.array(outline(field.element));
    return field instanceof z.ZodObject ? z.object({}) : field;
  };
  return z.object(
    Object.fromEntries(Object.entries<z.ZodType>(reply.shape).map(([name, field]) => [name, outline(field)])),
  );
}

function jsonSchemaOf(schema: z.ZodObject, io?: 'input'): ListedTool['inputSchema'] {
  const override = ({ jsonSchema }: { jsonSchema: z.core.JSONSchema.BaseSchema }): void => {
    // Some model providers reject an empty schema.
    if (JSON.stringify(jsonSchema.additionalProperties) === '{}') jsonSchema.additionalProperties = true;
    if (io) return;
    // Every model request of every chat carries this schema, so keep it small. The hint replaces the manual's text.
    // Most bounds are dropped, because a refusal names the bound that was broken.
    jsonSchema.description = jsonSchema.hint as string | undefined;
    for (const bound of ['hint', 'minLength', 'maxLength', 'maxItems', 'minimum', 'exclusiveMinimum', 'propertyNames'])
      delete jsonSchema[bound];
    if (jsonSchema.additionalProperties === false) delete jsonSchema.additionalProperties;
    if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
    if (jsonSchema.allOf?.every((part) => 'pattern' in part)) delete jsonSchema.allOf;
    if (!jsonSchema.pattern?.startsWith('^[a-z]')) delete jsonSchema.pattern;
  };
  return { ...z.toJSONSchema(schema, { io, override }), $schema: undefined } as ListedTool['inputSchema'];
}
