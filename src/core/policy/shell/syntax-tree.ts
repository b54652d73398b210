// tree-sitter's grammar of bash. It is loaded when the first command has to be read.
import { setFlagsFromString } from 'node:v8';
import type { Node, Parser } from 'web-tree-sitter';
import { Unreadable } from './script.ts';
import { wasmFiles } from './wasm-files.ts';

/** A copy of tree-sitter's node, which needs no freeing. */
export interface Syntax {
  type: string;
  /** Its role in its parent, such as `name` or `argument`. */
  field?: string;
  start: number;
  end: number;
  text: string;
  children: Syntax[];
}

/** Undefined for a syntax error. */
export type Parse = (source: string) => Syntax | undefined;

const deepest = 100;
/** The parse limit, in progress reports of 100 steps each. Some short inputs would take tree-sitter minutes. */
const mostReports = 500;

let loading: Promise<Parser> | undefined;

export async function shellParser(): Promise<Parse> {
  const parser = await (loading ??= load());
  return (source) => {
    let reports = 0;
    const tree = parser.parse(source, null, {
      progressCallback: ({ hasError }) => hasError || ++reports > mostReports,
    });
    try {
      if (reports > mostReports) throw new Unreadable('it is too long');
      return tree && !tree.rootNode.hasError ? copy(tree.rootNode, source, undefined, 0) : undefined;
    } finally {
      tree?.delete();
      parser.reset();
    }
  };
}

async function load(): Promise<Parser> {
  // V8 would spend two seconds on optimising the grammar's lexer, and hold up the exit until it is done.
  setFlagsFromString('--liftoff-only');
  const { Language, Parser } = await import('web-tree-sitter');
  const { runtime, grammar } = wasmFiles();
  await Parser.init({ wasmBinary: runtime, locateFile: (name: string) => name });
  return new Parser().setLanguage(await Language.load(grammar));
}

function copy(node: Node, source: string, field: string | undefined, depth: number): Syntax {
  if (depth > deepest) throw new Unreadable('it is nested too deeply');
  const { type, startIndex: start, endIndex: end } = node;
  const children: Syntax[] = [];
  const cursor = node.walk();
  try {
    for (let hasMore = cursor.gotoFirstChild(); hasMore; hasMore = cursor.gotoNextSibling())
      children.push(copy(cursor.currentNode, source, cursor.currentFieldName ?? undefined, depth + 1));
  } finally {
    cursor.delete();
  }
  return { type, field, start, end, text: source.slice(start, end), children };
}
