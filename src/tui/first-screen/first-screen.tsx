import { wrapParagraph } from '../../render/rows.ts';
import { fitToWidth, widthOf } from '../../text/width.ts';
import { t, type Phrase } from '../../text/words.ts';
import { Rows } from '../components/rows.tsx';
import { bind, vertical, way, writtenKeys, type KeyTable, type LiveBinding } from '../input/key-table.ts';
import type { Rect } from '../layout.ts';
import type { Drawing, Room } from '../room.ts';
import { installedHosts } from '../screens/open-boss.ts';
import { FoundClis } from './found-clis.ts';
import { runSeatmux } from './run-seatmux.ts';

/** An entry of the menu. It runs the key binding called `name`, and shows that binding's current key. */
interface Offer {
  name: string;
  title: Phrase;
  /** The command of seatmux that does the same from a shell. */
  command: string;
  about: Phrase;
}

const offers: Offer[] = [
  {
    name: 'boss.go',
    title: 'Chat with a boss here',
    command: 'boss',
    about: 'Your own CLI opens in a pane. Ask it to put the others to work, and watch them beside it.',
  },
  {
    name: 'seats.new',
    title: 'Start a task',
    command: 'run',
    about: 'Give one CLI a brief yourself, with no boss.',
  },
  {
    name: 'first.tour',
    title: 'Take the tour',
    command: 'demo',
    about: 'A room with scripted seats. It needs no CLI and costs nothing. Leave it to come back here.',
  },
  {
    name: 'first.setup',
    title: 'Run setup',
    command: 'setup',
    about: 'Lets your CLIs hand out work from any terminal. It shows each change, and asks first.',
  },
];

const columns = 56;
/** The block is placed as if it always had this many rows, so that no offer moves when the CLIs have been found. */
const fullHeight = 13;

/** What a room with no seats shows: the ways to begin, and the agent CLIs that were found. */
export class FirstScreen {
  private readonly clis: FoundClis;
  private at = 0;

  /** `viewKeys` returns the keys of the view that this screen replaces. */
  constructor(
    readonly room: Room,
    private readonly viewKeys: () => LiveBinding[],
  ) {
    this.clis = new FoundClis(room);
  }

  keys(): LiveBinding[] {
    return [...bind(firstScreenKeys, this), ...this.viewKeys()];
  }

  step(by: number): void {
    this.at = Math.max(0, Math.min(this.offered.length - 1, this.at + by));
  }

  choose(at = this.at): void {
    const binding = this.offered[at]?.binding;
    if (!binding) return;
    this.at = at;
    binding.run();
  }

  /** Expires the list of CLIs, because the person may install one while this screen is hidden. */
  hide(): void {
    this.clis.expire();
  }

  draw(area: Rect): Drawing {
    const { palette } = this.room;
    this.clis.look();
    const menu = this.menuRows();
    const about = this.offered[this.at]?.offer.about;
    const [said = '', more = ''] = about ? wrapParagraph(t(about), columns).map(palette.quiet) : [];
    const found = this.clis.rows(columns);
    const title = palette.strong(t('No seats yet'));
    const heading = area.height >= fullHeight ? [title, ''] : [title];
    const spare = area.height - heading.length - menu.length - found.length;
    const between = spare >= 4 ? ['', said, more, ''] : spare >= 1 ? [''] : [];
    const block = placed(area, fullHeight);
    return {
      element: <Rows area={block} rows={[...heading, ...menu, ...between, ...found]} />,
      targets: [
        {
          area: {
            ...block,
            top: block.top + heading.length,
            height: Math.min(menu.length, block.height - heading.length),
          },
          click: ({ row }) => this.choose(row),
          wheel: (by) => this.step(Math.sign(by)),
        },
      ],
    };
  }

  /** Beside a boss's pane there is no menu, only the advice to ask the boss. */
  drawBesideBoss(area: Rect): Drawing {
    const rows = [this.room.palette.strong(t('No seats yet')), '', t('Ask the boss to hand out work.')];
    return { element: <Rows area={placed(area, rows.length, Math.max(...rows.map(widthOf)))} rows={rows} /> };
  }

  private get offered(): { offer: Offer; binding: LiveBinding }[] {
    const live = this.keys();
    return offers.flatMap((offer) => {
      const binding = live.find(({ name }) => name === offer.name);
      return binding?.isOn() ? { offer, binding } : [];
    });
  }

  private menuRows(): string[] {
    const { palette, state } = this.room;
    const hasBoss = state.screens.some(({ kind }) => kind === 'boss');
    const [host = 'claude'] = installedHosts(this.clis.all ?? []);
    const items = this.offered.map(({ offer: { name, title, command }, binding }) => ({
      key: writtenKeys(binding),
      title: t(name === 'boss.go' && hasBoss ? "Go to the boss's pane" : title),
      command: `seatmux ${command}${name === 'boss.go' ? ` ${host}` : ''}`,
    }));
    const keyColumns = Math.max(...items.map(({ key }) => widthOf(key)));
    return items.map(({ key, title, command }, at) => {
      const isSelected = at === this.at;
      const words = fitToWidth(title, columns - keyColumns - 26);
      const keys = palette.accent(fitToWidth(key, keyColumns));
      return `${isSelected ? palette.accent('▸') : ' '} ${keys}  ${isSelected ? palette.selected(words) : words}  ${palette.quiet(command)}`;
    });
  }
}

/** Centres a block horizontally, a little above the middle of the area. */
function placed(area: Rect, height: number, width = columns): Rect {
  const above = Math.max(0, Math.floor((area.height - height) * 0.4));
  const left = area.left + Math.max(0, Math.floor((area.width - width) / 2));
  return { left, top: area.top + above, width, height: area.height - above };
}

export const firstScreenKeys: KeyTable<FirstScreen> = {
  title: 'First screen',
  bindings: [
    {
      name: 'first.choose',
      keys: ['enter'],
      does: 'Do what is selected',
      hint: 'start',
      run: (screen) => screen.choose(),
    },
    {
      name: 'first.select',
      keys: vertical,
      does: 'Select the next or previous',
      hint: 'select',
      run: (screen, key) => screen.step(way(key)),
    },
    {
      name: 'first.tour',
      keys: ['t'],
      does: 'Take the tour',
      run: ({ room }) => runSeatmux(room, 'demo', { keepsOutput: false }),
    },
    {
      name: 'first.setup',
      keys: ['S'],
      does: 'Run setup',
      run(screen) {
        runSeatmux(screen.room, 'setup', { keepsOutput: true });
        screen.hide();
      },
    },
  ],
};
