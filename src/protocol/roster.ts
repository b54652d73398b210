import * as z from 'zod';
import { modelListSchema } from './models.ts';
import { accessSchema, blockCodeSchema, replacementSchema, tierSchema, type Tier } from './task.ts';

export const levelSchema = z.enum(['off', 'meetings', 'split', 'parallel', 'custom']);

export const cooldownSchema = z.object({
  provider: z.string(),
  /** Absent for the supervisor's own machine. */
  machine: z.string().optional(),
  /** Absent if the cooldown covers every model. */
  model: z.string().optional(),
  /** Absent if the cooldown applies to every caller except the person. */
  host: z.string().optional(),
  code: blockCodeSchema,
  message: z.string(),
  since: z.iso.datetime(),
  /** Absent if the cooldown lasts until it is cleared. */
  until: z.iso.datetime().optional(),
});
export type Cooldown = z.infer<typeof cooldownSchema>;

/** A CLI's latest report on one of its account's usage limits. */
export const quotaSchema = z.object({
  provider: z.string(),
  machine: z.string().optional(),
  /** Such as `5h` or `7d opus`. */
  window: z.string(),
  used_percent: z.number(),
  resets_at: z.iso.datetime().optional(),
  /** After this time, the reading is too old to show. */
  stale_at: z.iso.datetime(),
});
export type Quota = z.infer<typeof quotaSchema>;

const modeSchema = z.enum(['task', 'discussion']);
export type Mode = z.infer<typeof modeSchema>;
/** Where a provider's settings keep the defaults of each mode. */
export const defaultsKeys = { task: 'task', discussion: 'meeting' } as const;

const memberSchema = z.object({
  provider: z.string(),
  model: z.string(),
  modes: z.array(modeSchema).optional(),
  default: z.union([z.literal(true), z.array(modeSchema)]).optional(),
  error: z.string().optional(),
  cooldown: cooldownSchema.pick({ code: true, until: true }).optional(),
});
export type ListedMember = z.infer<typeof memberSchema>;

const postSchema = z.object({
  access: accessSchema,
  provider: z.string().optional(),
  model: z.string().optional(),
  effort: z.string().optional(),
  machine: z.string().optional(),
  native: z.literal(true).optional(),
  available: z.literal(false).optional(),
  reason: z.string().optional(),
  replacement: replacementSchema.optional(),
});
export type ListedPost = z.infer<typeof postSchema>;

export const membersReply = z.object({
  members: z.array(memberSchema),
  /** Present when `members` was cut to fit the reply. */
  members_total: z.number().optional(),
  /** The providers whose CLI was not found. Their entries are the last of `members`, and the first to be cut. */
  not_installed: z.array(z.string()).optional(),
  /** The default members of a meeting. */
  meeting_members: z.array(z.string()).optional(),
  /** The other machines, if the settings name any. */
  machines: z
    .record(z.string(), z.object({ max_running: z.number(), cooling_down: z.array(z.string()).optional() }))
    .optional(),
  orchestration: z.object({
    enabled: z.boolean(),
    level: levelSchema,
    rule: z.string(),
    scopes: z.record(z.string(), z.string()),
    seats: z.record(z.string(), postSchema),
    image_generation: postSchema.optional(),
  }),
  review: z.record(z.string(), postSchema),
  /** Each provider's tier. A provider is left out if it supports no tier as narrow as its settings require. */
  permissions: z.record(z.string(), tierSchema),
  /** By provider, then by window. Present only for CLIs that have reported their quota. */
  quota: z
    .record(z.string(), z.record(z.string(), quotaSchema.pick({ used_percent: true, resets_at: true })))
    .optional(),
  provider_details: z
    .object({
      provider: z.string(),
      permitted: z.boolean(),
      show_permitted: z.boolean(),
      supported_options: z.string(),
      /** To keep the reply short, a model that has all the `efforts` does not repeat them. */
      ...modelListSchema.partial().shape,
      /** Present when `models` was cut to fit the reply. */
      models_total: z.number().optional(),
      /** Why there are no `models`. */
      models_error: z.string().optional(),
    })
    .optional(),
});
export type MembersReply = z.infer<typeof membersReply>;

export const clearReply = z.object({ cleared: z.array(cooldownSchema.omit({ message: true })) });
export type ClearReply = z.infer<typeof clearReply>;

/** Facts about a provider that the settings alone do not give. */
export interface ProviderCard {
  provider: string;
  /** Its executable on the caller's PATH, if it was found. */
  path?: string;
  /** How to install the CLI. */
  install: string;
  tier: Tier;
  /** The tiers that the provider supports. */
  tiers: Tier[];
  cooldowns: Cooldown[];
  /** An older supervisor omits this field. */
  quotas?: Quota[];
}

/** Sorts the items whose executable was found before the rest. The sort is stable. */
export function foundFirst<Item extends { path?: string }>(items: Item[]): Item[] {
  return items.toSorted((one, other) => Number(!one.path) - Number(!other.path));
}
