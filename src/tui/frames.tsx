import { wholeSecond } from './ages.ts';
import type { Away } from './away/away.ts';
import { Chrome } from './components/chrome.tsx';
import { tabAt } from './components/header.tsx';
import type { Desk } from './desk.ts';
import type { Key } from './input/key-reader.ts';
import type { Keyboard } from './input/keyboard.ts';
import { holds, type Size } from './layout.ts';
import type { Room, Target } from './room.ts';
import { sceneOf, type Scene } from './scene.ts';
import { OffscreenInk } from './terminal/offscreen-ink.ts';
import type { Frame } from './terminal/painter.ts';

const wheelRows = 3;

interface FramesOptions {
  room: Room;
  desk: Desk;
  away: Away;
  keyboard: Keyboard;
  banner?: string;
  onError: (error: unknown) => void;
}

/** Makes frames. The chrome goes through Ink only after `invalidate`, so a streaming seat costs no React. */
export class Frames {
  private readonly ink: OffscreenInk;
  private drawn?: { scene: Scene; chrome: string[] };
  private isStale = true;
  private ageTimer?: NodeJS.Timeout;

  constructor(private readonly options: FramesOptions) {
    this.ink = new OffscreenInk(options.onError);
  }

  invalidate(): void {
    this.isStale = true;
  }

  compose(size: Size): Frame {
    if (this.isStale || !this.drawn) this.drawn = this.draw(size);
    const { scene, chrome } = this.drawn;
    return {
      chrome,
      patches: scene.drawings.flatMap((drawing) => drawing.patches?.() ?? []),
      cursor: scene.dialog?.cursor ?? scene.drawings.at(-1)?.cursor?.(),
      onShown: this.options.desk.dialog.settle.framed(),
    };
  }

  /** The mouse acts on what was last drawn. It never answers a prompt. */
  point({ name, at }: Key): void {
    const { desk, banner } = this.options;
    const scene = this.drawn?.scene;
    if (!scene || !at) return;
    const { shown } = desk.dialog;
    const header: Target = {
      area: { left: 0, top: 0, width: scene.size.columns, height: 1 },
      click({ column }) {
        const tab = tabAt({ ...scene, columns: scene.size.columns, banner }, column);
        if (tab && !shown?.box) desk.showTab(tab.number);
      },
    };
    const dialog = scene.dialog
      ? [{ area: scene.dialog.area, wheel: (by: number) => shown?.viewing && shown.scroll(by, 'rows') }]
      : [];
    const targets: Target[] = [header, ...scene.drawings.flatMap((drawing) => drawing.targets ?? []), ...dialog];
    const target = targets.findLast(({ area }) => holds(area, at));
    if (!target) return;
    const within = { column: at.column - target.area.left, row: at.row - target.area.top };
    if (name === 'click') target.click?.(within);
    else target.wheel?.(name === 'wheel-up' ? -wheelRows : wheelRows, within);
  }

  close(): void {
    clearTimeout(this.ageTimer);
    this.ink.close();
  }

  private draw(size: Size): { scene: Scene; chrome: string[] } {
    const { room, banner } = this.options;
    this.isStale = false;
    const scene = sceneOf(this.options, size, wholeSecond(Date.now()));
    clearTimeout(this.ageTimer);
    const staleAt = Math.min(...scene.drawings.map((drawing) => drawing.staleAt ?? Infinity));
    if (Number.isFinite(staleAt)) this.ageTimer = setTimeout(() => room.changed(), staleAt - Date.now() + 1);
    return { scene, chrome: this.ink.draw(<Chrome scene={scene} palette={room.palette} banner={banner} />, size) };
  }
}
