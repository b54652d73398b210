import { newId } from '../../protocol/ids.ts';
import type { Access, Tier } from '../../protocol/task.ts';
import type { Image, SlashCommand } from '../../providers/provider.ts';
import type { Spec } from '../../store/tasks.ts';
import { preambles, type Language } from '../../text/preamble.ts';

export interface Forwarded {
  messageId: string;
  /** Set by the supervisor alone. */
  author: string;
  text: string;
}

export interface Brief {
  /** Includes the preamble. */
  text: string;
  command?: SlashCommand;
  images?: Image[];
}

export interface Fence {
  tag: string;
  /** The labels are the supervisor's own words, never a caller's. */
  around(text: string, labels: Record<string, string | number>): string;
}

/** The tag is random and made after the texts, so no text can close its own block or open another. */
export function newFence(name: string): Fence {
  const tag = `${name}-${newId()}`;
  return {
    tag,
    around(text, labels) {
      const attributes = Object.entries(labels).map(([label, value]) => ` ${label}="${value}"`);
      return `<${tag}${attributes.join('')}>\n${text}\n</${tag}>`;
    },
  };
}

/** The full text that a seat is sent: the preamble, the forwarded messages, then the brief as it was written. */
export function composeBrief(
  brief: string,
  { access, tier, cwd, spec = {} }: { access: Access; tier: Tier; cwd?: string; spec?: Partial<Spec> },
  forwarded: Forwarded[],
  language: Language,
  /** The CLI itself tells the model the schema. */
  hasSchema = false,
): string {
  const preamble = preambles[language];
  const { fork_of, output_schema, reviews } = spec;
  const typed = output_schema && (hasSchema ? preamble.typed : preamble.schema(JSON.stringify(output_schema)));
  const fence = newFence('forwarded');
  return [
    preamble.opening,
    ...(access === 'read' ? [preamble.readOnly] : []),
    ...(tier === 'sandbox' ? [preamble.sandbox] : []),
    ...(tier === 'sandbox' && access === 'write' ? [preamble.leaving] : []),
    ...(fork_of && fork_of.cwd !== cwd ? [preamble.moved(JSON.stringify(fork_of.cwd), JSON.stringify(cwd))] : []),
    typed ?? (reviews ? preamble.verdict : preamble.closing),
    ...(forwarded.length > 0 ? [preamble.forwarded(fence.tag)] : []),
    ...forwarded.map(({ messageId, author, text }) => fence.around(text, { author, message_id: messageId })),
    `${preamble.task}\n${brief}`,
  ].join('\n\n');
}

/** The brief that sends an invalid answer back to the seat. The flaws may quote the answer, so they are fenced. */
export function briefForFlaws(flaws: string[], schema: object, language: Language): string {
  const preamble = preambles[language];
  const fence = newFence('flaws');
  const parts = [
    preamble.invalid(fence.tag),
    fence.around(flaws.join('\n'), {}),
    preamble.schema(JSON.stringify(schema)),
  ];
  return parts.join('\n\n');
}

/** A path such as `/etc/hosts` is not a command. Only the CLI knows whether `/health` is a command or a path. */
export function slashCommandIn(brief: string): SlashCommand | undefined {
  const line = brief.trim();
  const name = /^\/([\p{L}\p{N}_][\p{L}\p{N}_:.-]*)(?:\s|$)/u.exec(line)?.[1];
  return name === undefined ? undefined : { name, line };
}
