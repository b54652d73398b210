import { readdirSync, readFileSync } from 'node:fs';
import ts from 'typescript';

const source = new URL('../../src/', import.meta.url);

/** Tool names, argument names and phrases that are meant for a boss, and mean nothing to the person. */
export const bossWords =
  /\b(\w+_id|cwd|best_of|provider_options|files_changed|max_\w+|timeout_seconds|list_members|run_round|read_conversation|clear_provider_cooldown|Omit|with force|[Cc]all wait|[Tt]he person)\b|: (true|"read")/;
export const hasChinese = /\p{Script=Han}/u;

/**
 * A string in the source. `forms` are the texts that it can produce, with `running` or an empty string in place of each
 * unknown expression.
 */
export interface Spoken {
  file: string;
  written: string;
  forms: string[];
  role: 'cause' | 'next' | 'other';
}

/** The initializer of the variable with this name, from the nearest enclosing block that declares it. */
function valueOf(name: ts.Identifier, from: ts.Node | undefined = name.parent): ts.Expression | undefined {
  const statements = ts.isBlock(from) || ts.isSourceFile(from) ? from.statements.filter(ts.isVariableStatement) : [];
  const declared = statements.flatMap(({ declarationList }) => declarationList.declarations);
  const found = declared.find((each) => each.name.getText() === name.text)?.initializer;
  return found ?? (from.parent && valueOf(name, from.parent));
}

function formsOf(node: ts.Node): string[] {
  const value = ts.isIdentifier(node) && valueOf(node);
  if (value) return formsOf(value);
  if (ts.isStringLiteralLike(node)) return [node.text];
  if (ts.isConditionalExpression(node)) return [...formsOf(node.whenTrue), ...formsOf(node.whenFalse)];
  if (!ts.isTemplateExpression(node)) return ['running', ''];
  return node.templateSpans.reduce(
    (forms, { expression, literal }) =>
      forms.flatMap((form) => formsOf(expression).map((value) => form + value + literal.text)),
    [node.head.text],
  );
}

function roleOf({ parent }: ts.Node): Spoken['role'] {
  if (ts.isConditionalExpression(parent)) return roleOf(parent);
  if (ts.isPropertyAssignment(parent) && parent.name.getText() === 'next' && ts.isNewExpression(parent.parent.parent))
    return 'next';
  return ts.isNewExpression(parent) && parent.expression.getText() === 'Refusal' ? 'cause' : 'other';
}

/** Every string in these source files that consists of one or more whole sentences. */
export function spokenIn(files: RegExp): Spoken[] {
  const paths = (readdirSync(source, { recursive: true }) as string[]).filter(
    (path) => path.endsWith('.ts') && files.test(path),
  );
  return paths.flatMap((file) => {
    const found: Spoken[] = [];
    const visit = (node: ts.Node): void => {
      if (!ts.isStringLiteralLike(node) && !ts.isTemplateExpression(node)) return void ts.forEachChild(node, visit);
      const [written, forms] = [node.getText().slice(1, -1), formsOf(node)];
      const role = roleOf(node);
      const isProse = role === 'other' ? /^[A-Z$].* .*\.$/.test(written) : written.includes(' ');
      if (isProse) found.push({ file, written, forms, role });
    };
    visit(ts.createSourceFile(file, readFileSync(new URL(file, source), 'utf8'), ts.ScriptTarget.Latest, true));
    return found;
  });
}
