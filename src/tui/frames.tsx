import { wholeSecond } from './ages.ts';
import { Chrome } from './chrome.tsx';
import { hintAt } from './components/footer.tsx';
import { tabAt } from './components/header.tsx';
import type { Key } from './input/key-reader.ts';
import { keyWrittenAs } from './input/key-table.ts';
import { holds, type Size } from './layout.ts';
import type { Target } from './room.ts';
import { sceneOf, type Scene, type SceneParts } from './scene.ts';
import { HeadlessInk } from './terminal/headless-ink.ts';
import type { Frame } from './terminal/painter.ts';

const wheelRows = 3;

interface FramesOptions extends SceneParts {
  banner?: string;
  onError: (error: unknown) => void;
}

/** Composes frames. Ink redraws the chrome only after `invalidate`, so a streaming seat causes no React render. */
export class Frames {
  private readonly ink: HeadlessInk;
  private drawn?: { scene: Scene; chrome: string[] };
  private isStale = true;
  private ageTimer?: NodeJS.Timeout;

  constructor(private readonly options: FramesOptions) {
    this.ink = new HeadlessInk(options.onError);
  }

  invalidate(): void {
    this.isStale = true;
  }

  compose(size: Size): Frame {
    if (this.isStale || !this.drawn) this.drawn = this.draw(size);
    const { scene, chrome } = this.drawn;
    return {
      chrome,
      patches: scene.drawing.patches?.() ?? [],
      cursor: scene.dialog?.cursor ?? scene.drawing.cursor?.(),
      onShown: this.options.desk.dialog.settle.framed(),
    };
  }

  /** Handles a mouse event against the frame that was last drawn. The mouse never answers a prompt. */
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
    const footer: Target = {
      area: { left: 0, top: scene.size.rows - 1, width: scene.size.columns, height: 1 },
      click: ({ column }) => this.clickHint(scene, column),
    };
    const dialog = scene.dialog
      ? [{ area: scene.dialog.area, wheel: (by: number) => shown?.viewing && shown.area.scroll(by, 'rows') }]
      : [];
    const targets: Target[] = [header, footer, ...(scene.drawing.targets ?? []), ...dialog];
    const target = targets.findLast(({ area }) => holds(area, at));
    if (!target) return;
    if (name === 'click') target.click?.({ column: at.column - target.area.left, row: at.row - target.area.top });
    else target.wheel?.(name === 'wheel-up' ? -wheelRows : wheelRows);
  }

  close(): void {
    clearTimeout(this.ageTimer);
    this.ink.close();
  }

  private clickHint({ size, hints, note, drawing }: Scene, column: number): void {
    const { room, desk, keyboard } = this.options;
    const hit = hintAt({ size, hints, note, place: drawing.place, palette: room.palette }, column);
    // The drawn hint may be out of date, as after the first click of a double click, so look the binding up again.
    const binding = hit && keyboard.bindings().find((each) => each.name === hit.name && each.isOn());
    if (!binding || binding.guard || binding.inDialog) return;
    if (!desk.dialog.outlived) desk.note = undefined;
    binding.run(keyWrittenAs(binding, hit.written));
  }

  private draw(size: Size): { scene: Scene; chrome: string[] } {
    const { room, banner } = this.options;
    this.isStale = false;
    const scene = sceneOf(this.options, size, wholeSecond(Date.now()));
    clearTimeout(this.ageTimer);
    const { staleAt = Infinity } = scene.drawing;
    if (Number.isFinite(staleAt)) this.ageTimer = setTimeout(() => room.changed(), staleAt - Date.now() + 1);
    return { scene, chrome: this.ink.draw(<Chrome scene={scene} palette={room.palette} banner={banner} />, size) };
  }
}
