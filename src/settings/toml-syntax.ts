import { getStaticTOMLValue, ParseError, parseTOML, traverseNodes, type AST } from 'toml-eslint-parser';

export const tomlTree = (text: string): AST.TOMLProgram => parseTOML(text, { tomlVersion: '1.1' });

/** Reads TOML. An error names the line and the cause, and quotes no value. */
export function parseToml(text: string): unknown {
  try {
    const tree = tomlTree(text);
    checkKeys(tree);
    return getStaticTOMLValue(tree);
  } catch (error) {
    // The library calls itself for each level, until the stack overflows.
    if (error instanceof RangeError) throw new Error('it is nested too deeply.', { cause: error });
    if (!(error instanceof ParseError)) throw error;
    throw new Error(`line ${error.lineNumber}, column ${error.column + 1}: ${error.message}.`, { cause: error });
  }
}

/** The library would write what is under `__proto__` into `Object.prototype`, and so change every object in the process. */
function checkKeys(tree: AST.TOMLProgram): void {
  traverseNodes(tree, {
    enterNode(node) {
      if (node.type === 'TOMLKey' && getStaticTOMLValue(node).includes('__proto__'))
        throw new Error(`line ${node.loc.start.line}: "__proto__" cannot be a key.`);
    },
    leaveNode() {},
  });
}
