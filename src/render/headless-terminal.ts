import unicode from '@xterm/addon-unicode11';
import xterm, { type ITerminalInitOnlyOptions, type Terminal } from '@xterm/headless';

/** xterm repeats these sequences as many times as their count says, and a count can be two billion. */
const countedSequences = ['b', 'I', 'L', 'M', 'S', 'T', 'Z'];
const largestCount = 1000;
const hyperlink = 8;

/** A terminal that can safely take any program's output. */
export function createTerminal(options: ITerminalInitOnlyOptions & { scrollback: number }): Terminal {
  const terminal = new xterm.Terminal({ ...options, allowProposedApi: true, logLevel: 'off' });
  terminal.loadAddon(new unicode.Unicode11Addon());
  terminal.unicode.activeVersion = '11';
  for (const final of countedSequences) {
    terminal.parser.registerCsiHandler({ final }, ([count]) => Number(count) > largestCount);
  }
  // xterm would remember every link on a line, however often the line is redrawn.
  terminal.parser.registerOscHandler(hyperlink, () => true);
  return terminal;
}
