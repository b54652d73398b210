import { PassThrough, Writable } from 'node:stream';
import { render, type Instance } from 'ink';
import type { ReactElement } from 'react';
import type { Size } from '../layout.ts';

/**
 * Renders Ink into a private stream. On the real terminal, Ink would clear the screen whenever the layout is as tall as
 * the window.
 */
export class HeadlessInk {
  private output = '';
  private instance?: Instance;
  private readonly stdout = Object.assign(
    new Writable({
      decodeStrings: false,
      write: (frame: string, _encoding, done) => {
        this.output = frame;
        done();
      },
    }),
    { columns: 0, rows: 0 },
  );

  constructor(private readonly onError: (error: unknown) => void) {}

  /** Returns exactly `size.rows` lines. */
  draw(element: ReactElement, size: Size): string[] {
    Object.assign(this.stdout, size);
    if (this.instance) {
      this.instance.rerender(element);
    } else {
      // In debug mode Ink writes each whole frame at once and as plain lines, also when CI is set.
      this.instance = render(element, {
        stdout: this.stdout as NodeJS.WriteStream,
        stdin: new PassThrough() as unknown as NodeJS.ReadStream,
        debug: true,
        patchConsole: false,
        exitOnCtrlC: false,
        isScreenReaderEnabled: false,
      });
      this.instance.waitUntilExit().catch(this.onError);
    }
    const lines = this.output.split('\n');
    return Array.from({ length: size.rows }, (_, row) => lines[row] ?? '');
  }

  close(): void {
    this.instance?.unmount();
  }
}
