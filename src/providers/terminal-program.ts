import * as z from 'zod';
import { emulatedTerminal } from '../process/program-environment.ts';
import type { Provider } from './provider.ts';

/** In a command, this is replaced by the path of the file that holds the brief. */
export const briefPlaceholder = '{brief_file}';

/** Any program at all. Its result is its exit code and the text of its screen. */
export function terminalProgram(id: string, command: string[]): Provider {
  return {
    id,
    command,
    advice: {
      install: `Install ${command[0] ?? id}.`,
      login: `Have the person sign in to ${id} with its own command.`,
    },
    about: { name: 'Any terminal program', unasked: 'Everything: a terminal program has no way to ask.' },
    abilities: {
      tiers: ['full'],
      readOnly: 'requested',
      asksBeforeWriting: false,
      restrictedTools: false,
      resume: false,
      fork: false,
      images: false,
      outputSchema: 'none',
      prompts: false,
      questions: false,
      liveSteer: false,
      model: false,
      effort: false,
      listsModels: false,
      usage: 'none',
    },
    options: z.strictObject({}),
    launch: () => ({ args: [], env: emulatedTerminal }),
  };
}
