import { existsSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { messageOf } from '../../protocol/refusal.ts';
import { readSettingsText } from '../../settings/settings-text.ts';
import { isTable, valueAt, type Format, type Path } from './format.ts';

/** A host's settings file, edited in memory. Every error starts with the file's path. */
export class HostFile {
  readonly exists: boolean;
  readonly wasBlank: boolean;
  private body: string;
  private data: unknown;

  constructor(
    readonly path: string,
    private readonly format: Format,
  ) {
    this.exists = existsSync(path);
    const text = this.exists ? this.naming(() => readSettingsText(path)) : '';
    this.wasBlank = text.trim() === '';
    this.body = text + (this.wasBlank ? format.empty : '');
    this.data = this.naming(() => plain(format.parse(this.body)));
    if (!isTable(this.data)) this.fail('the file must hold one object, inside { }.');
  }

  get text(): string {
    return this.body;
  }

  /** For a file with no settings left: its text without the `{}` that was added when it was blank. */
  get blankText(): string {
    const { empty } = this.format;
    return this.text.endsWith(empty) ? this.text.slice(0, this.text.length - empty.length) : this.text;
  }

  at(path: Path): unknown {
    return valueAt(this.data, path);
  }

  /** The parent of `path` must exist. */
  set(path: Path, value: unknown): void {
    const parent = this.at(path.slice(0, -1));
    const isListed = typeof path.at(-1) === 'number';
    if (!(isListed ? Array.isArray(parent) : isTable(parent)))
      this.fail(`${path.slice(0, -1).join('.')} is not a ${isListed ? 'list' : 'table of settings'}.`);
    (parent as Record<string, unknown>)[path.at(-1)!] = value;
    this.take(this.format.set(this.body, path, value), path);
  }

  remove(path: Path): void {
    const parent = this.at(path.slice(0, -1));
    if (Array.isArray(parent)) parent.splice(Number(path.at(-1)), 1);
    else delete (parent as Record<string, unknown>)[path.at(-1)!];
    this.take(this.format.remove(this.body, path), path);
  }

  /** Accepts an edit only if the new text parses to exactly the intended data, whatever the file's layout. */
  private take(body: string, path: Path): void {
    let data: unknown;
    try {
      data = plain(this.format.parse(body));
    } catch {
      // The parse error is in the edited text, which the person never sees. The check below reports the failure.
    }
    if (!isDeepStrictEqual(withoutEmptyTables(data), withoutEmptyTables(this.data)))
      this.fail(
        `${path.join('.')} cannot be changed safely as it is written. Define it only once, on lines of its own.`,
      );
    [this.body, this.data] = [body, data];
  }

  private naming<T>(act: () => T): T {
    try {
      return act();
    } catch (error) {
      return this.fail(messageOf(error));
    }
  }

  private fail(cause: string): never {
    throw new Error(`${this.path}: ${cause}`);
  }
}

const plain = (data: unknown): unknown => JSON.parse(JSON.stringify(data));

/** Drops empty tables, because a TOML table with no header disappears with its last key. */
function withoutEmptyTables(data: unknown): unknown {
  if (!isTable(data)) return data;
  const entries = Object.entries(data).map(([key, value]) => [key, withoutEmptyTables(value)] as const);
  return Object.fromEntries(entries.filter(([, value]) => !isDeepStrictEqual(value, {})));
}
