import { setTimeout as delay } from 'node:timers/promises';
import { Option, type Command } from 'commander';
import { safeLine } from '../../text/safe-text.ts';
import { modelQueryAt, positionIn, type Position } from '../completion/position.ts';
import { scripts } from '../completion/scripts.ts';
import { valuesFor, type Choice } from '../completion/values.ts';
import type { Context, ExitCode } from '../context.ts';

/** A hung supervisor must not hang the shell too. */
const patienceMs = 3000;
/** Only plain words are offered: bash inserts a choice unquoted, and a seat's CLI chooses its own session ids. */
const plainWord = /^[\p{L}\p{N}_.,:@/+-]+$/u;

export function completion({ stdout }: Context, shell: keyof typeof scripts): void {
  stdout.write(scripts[shell]);
}

/** The hidden command that the completion scripts run when Tab is pressed. */
export async function complete(context: Context, words: string[], _: unknown, { parent }: Command): ExitCode {
  const position = positionIn(parent!, words);
  if (valueName(position) === 'folder') return void context.stdout.write(':folders\n');
  const choices = await Promise.race([choicesAt(context, position), delay<Choice[]>(patienceMs, [])]);
  const fitting = choices.filter(([value]) => value.startsWith(position.typed) && plainWord.test(value));
  const lines = new Map(fitting.map(([value, about]) => [value, `${value}${about ? `\t${safeLine(about)}` : ''}\n`]));
  context.stdout.write([...lines.values()].join(''));
}

async function choicesAt(context: Context, position: Position): Promise<Choice[]> {
  const { command, valueOf, mayBeFlag, typed } = position;
  const help = command.createHelp();
  if (mayBeFlag && typed.startsWith('-'))
    return help.visibleOptions(command).map(({ long, flags, description }) => [long ?? flags, description]);
  if (!valueOf) return help.visibleCommands(command).map((each) => [each.name(), each.description()]);
  const query = modelQueryAt(position);
  // Imported lazily, because it loads every provider and no other completion needs them.
  if (query) return (await import('../completion/models.ts')).modelChoices(context, query);
  return valueOf.argChoices?.map((value) => [value]) ?? valuesFor(context, valueName(position), command.name(), typed);
}

function valueName({ valueOf }: Position): string {
  return (valueOf instanceof Option ? /<(\w+)/.exec(valueOf.flags)?.[1] : valueOf?.name()) ?? '';
}
