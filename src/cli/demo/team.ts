// A team in manual mode, which opens no seat: the demo writes its departments' files, and the supervisor checks them.
import type { Client } from '../../client/client.ts';
import { newId } from '../../protocol/ids.ts';
import type { Mark } from '../../protocol/team.ts';
import { applyChange } from '../../features/teams/files/changes.ts';
import { partTitles, type PartName } from '../../features/teams/files/part-names.ts';
import { TeamFolder } from '../../features/teams/files/team-folder.ts';
import type { Language } from '../../text/preamble.ts';
import { writeFiles } from './project.ts';
import { wordsIn } from './words.ts';

type Words = ReturnType<typeof wordsIn>['team'];

interface Piece {
  node: string;
  department: string;
  mark: Mark;
  words: Words['card' | 'balance'];
  output: [path: string, text: string];
  parts: Partial<Record<PartName, string[]>>;
}

const page = ({ heading, button }: Words['card']): string => `<!doctype html>
<meta charset="utf-8">
<title>${heading}</title>
<body style="font: 18px system-ui; max-width: 22em; margin: 15vh auto; padding: 2em; border-radius: 1em; box-shadow: 0 4px 24px #0003">
<h1>${heading}</h1>
<p>${[25, 50, 100].map((amount) => `<label><input type="radio" name="amount"> $${amount}</label>`).join(' ')}</p>
<button style="font: inherit; padding: 0.4em 2em">${button}</button>
`;

const till = ({ ask, unknown }: Words['balance']): string => `import { createInterface } from 'node:readline';

const lines = createInterface({ input: process.stdin, output: process.stdout, prompt: '${ask}' });
lines.prompt();
for await (const code of lines) {
  console.log(code.trim().toUpperCase() === 'GIFT-25' ? '$25.00' : '${unknown}');
  lines.prompt();
}
`;

function piecesOf({ card, balance }: Words): Piece[] {
  return [
    {
      node: 'balance',
      department: 'dev',
      mark: 'runnable',
      words: balance,
      output: ['src/balance.mjs', till(balance)],
      parts: {
        entry_point: [balance.exit],
        start_command: ['node src/balance.mjs'],
        watch: balance.watch,
        try: balance.try,
      },
    },
    {
      node: 'buy-page',
      department: 'design',
      mark: 'interface',
      words: card,
      output: ['design/buy.html', page(card)],
      parts: { preview: ['design/buy.html'] },
    },
  ];
}

/** Leaves one node waiting for the person to try it, and another waiting for its design to be approved. */
export async function leadTeam(lead: Client, cwd: string, language: Language): Promise<void> {
  const { team } = wordsIn(language);
  writeFiles(cwd, { 'docs/spec.md': `${team.goal}\n` });
  await applyChange(cwd, {
    change: 'init',
    roles: ['lead', 'design', 'dev', 'test'],
    session_mode: 'manual',
    language,
  });
  const folder = await TeamFolder.open(cwd);
  for (const { node, department, mark, words, output, parts } of piecesOf(team)) {
    const { title, exit, failure, summary, unverified } = words;
    const task = { department, brief: title, acceptance_exit: exit, failure_paths: [failure], marks: [mark] };
    await lead.request('team', { request_id: newId(), action: 'dispatch', cwd, node, ...task });

    writeFiles(cwd, { [output[0]]: output[1] });
    const common = {
      outputs: [output[0]],
      verification: [failure],
      not_verified: [unverified],
    };
    const sections = Object.entries({ ...common, mistakes_check: [team.noMistakes], ...parts }).map(
      ([part, items]) =>
        `## ${partTitles[language][part as PartName]}\n\n${items.length > 1 ? items.map((item) => `- ${item}`).join('\n') : items[0]}\n`,
    );
    await folder.addReport(
      department,
      { related_task: node, status: 'done', decision: 'none', summary },
      sections.join('\n'),
    );
    await lead.request('team', { request_id: newId(), action: 'advance', cwd, node });
  }
}
