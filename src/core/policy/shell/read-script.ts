// Turns a syntax tree into a `Script`. A pattern can allow only the syntax that is named here. Other syntax is still
// searched for commands, for the deny rules.
import { logFailure } from '../../log.ts';
import { FolderTrail } from './folder-trail.ts';
import { hereDocumentOf, substitutionsIn } from './here-document.ts';
import { mendedTree } from './mended-tree.ts';
import { Unreadable, type Script, type SimpleCommand, type Word } from './script.ts';
import { shellParser, type Parse, type Syntax } from './syntax-tree.ts';
import { misread, readWord, type WordContext } from './words.ts';

const longestScript = 100_000;
const mostCommands = 200;
const mostParses = 200;

const sequences = ['program', 'list', 'pipeline', 'subshell', 'compound_statement', 'negated_command'];
const joints = ['&&', '||', '|', '|&', ';', '&', '!', ')', '}'];
const wordTypes = /^(?:word|number|concatenation|(?:raw_|ansi_c_)?string|(?:command|process)_substitution)$/;
const syntaxNames: Record<string, string> = {
  variable_assignment: 'a variable that is set',
  variable_assignments: 'a variable that is set',
  declaration_command: 'a variable that is set',
  function_definition: 'a function',
  test_command: 'a test in brackets',
  if_statement: 'a condition',
  case_statement: 'a condition',
  for_statement: 'a loop',
  while_statement: 'a loop',
};

export type ReadScript = (source: string) => Script;

/** All calls to a reader share one parse budget, so make a new reader for each request. */
export async function scriptReader(): Promise<ReadScript> {
  const parse = await shellParser().catch(logFailure);
  let [parses, length] = [0, 0];
  const parseWithinBudget: Parse = (source) => {
    if (!parse) throw new Unreadable('the shell parser did not load');
    length += source.length;
    if (source.length > longestScript || length > 5 * longestScript || ++parses > mostParses)
      throw new Unreadable('it is too long');
    return parse(source);
  };
  return (source) => {
    const script: Script = { commands: [], redirects: [] };
    try {
      Walk.through(source, script, parseWithinBudget, new FolderTrail());
    } catch (error) {
      if (!(error instanceof Unreadable)) logFailure(error);
      script.unreadable = error instanceof Unreadable ? error.message : 'the shell parser failed';
    }
    return script;
  };
}

class Walk implements WordContext {
  /** The command that further words and redirects belong to. The grammar attaches them to a whole list instead. */
  private last?: SimpleCommand;
  private substitutions = 0;

  private constructor(
    private readonly source: string,
    private readonly script: Script,
    private readonly parse: Parse,
    private readonly trail: FolderTrail,
  ) {}

  static through(written: string, script: Script, parse: Parse, trail: FolderTrail): void {
    const { source, root } = mendedTree(written, parse) ?? {};
    if (source === undefined || !root) throw new Unreadable('its syntax is wrong or unusual');
    // The grammar treats some of these characters as blanks, but no shell does.
    if (/[\0\v\f\r]/.test(source)) throw new Unreadable('it has a control character');
    new Walk(source, script, parse, trail).statement({ ...root, start: 0, end: source.length });
  }

  substitute(node: Syntax): void {
    const { last } = this;
    this.substitutions++;
    if (node.text.startsWith('`')) {
      if (!/^`[^`\\]*`$/.test(node.text)) throw misread();
      this.nested(node.text.slice(1, -1));
    } else {
      if (!/^[$<>]\((?!\()/.test(node.text)) throw misread();
      this.trail.apart(() => this.sequence(node.children.slice(1), node.start + 2, node.end));
    }
    this.substitutions--;
    this.last = last;
  }

  distrust(node: Syntax, why: string): void {
    this.doubt(why);
    if (node.children.length === 0 && node.type !== 'comment' && /`|\$\(/.test(node.text)) throw misread();
    for (const child of node.children) {
      if (/_substitution$/.test(child.type) || child.type === 'string') readWord(child, this);
      // Inside `"${…}"`, single quotes do not stop a substitution.
      else if (child.type !== 'raw_string' || node.type === 'expansion') this.other(child, why);
    }
  }

  private other(node: Syntax, why: string): void {
    if (node.type === 'command' || node.type === 'redirected_statement') this.statement(node);
    else if (node.type.endsWith('_redirect')) this.redirect(node);
    else if (node.type !== '$((') this.distrust(node, why);
  }

  private doubt(why: string): void {
    this.script.doubt ??= why;
  }

  private nested(source: string): void {
    this.trail.apart(() => Walk.through(source, this.script, this.parse, this.trail));
  }

  private statement(node: Syntax): void {
    const { type, children } = node;
    if (type === 'command') return this.command(node);
    if (type === 'redirected_statement') {
      const [body] = children;
      if (body?.field === 'body') this.statement(body);
      // For a redirect with no command, zsh runs a default program.
      else this.doubt('a redirect with no command');
      if (body?.field !== 'body') this.last = undefined;
      return this.tail(children.slice(body?.field === 'body' ? 1 : 0), body?.field === 'body' ? body.end : undefined);
    }
    if (sequences.includes(type) && !node.text.startsWith('((')) return this.sequence(children, node.start, node.end);
    this.distrust(node, syntaxNames[type] ?? 'unusual syntax');
    this.last = undefined;
  }

  private sequence(nodes: Syntax[], start: number, end: number): void {
    let from = start;
    let isJoined = true;
    for (const node of nodes) {
      const gap = this.source.slice(from, node.start);
      if (!/^(?:[ \t\n]|\\\n)*$/.test(gap)) throw misread();
      if (!isJoined && /(?<!\\)\n/.test(gap)) {
        this.trail.join(';');
        isJoined = true;
      }
      from = node.end;
      if (node.type === 'comment') {
        if (
          /[^ \t\n;&|(]$/.test(
            this.source
              .slice(Math.max(0, node.start - 99), node.start)
              .replace(/(?:\\\n)+$/, '')
              .slice(-1),
          )
        )
          throw misread();
        // An interactive zsh has no comments, and in backquotes or an old bash one can hide a closing bracket.
        if (this.substitutions > 0) this.doubt('a comment in a substitution');
      } else if (joints.includes(node.type)) {
        this.trail.join(node.type);
        this.last = undefined;
        isJoined = true;
      } else if (node.type === '(' || node.type === '{') {
        if (node.type === '{' && !/\s/.test(this.source[node.end] ?? '')) throw misread();
      } else {
        if (!isJoined) throw misread();
        this.statement(node);
        isJoined = false;
      }
    }
    if (!/^[ \t\n]*$/.test(this.source.slice(from, end))) throw misread();
  }

  private command({ text, children }: Syntax): void {
    if (this.script.commands.length >= mostCommands) throw new Unreadable('it has too many commands');
    const command: SimpleCommand = { text, words: [], routes: this.trail.here };
    this.script.commands.push(command);
    this.last = command;
    this.tail(children, undefined);
    const [name, target, ...more] = command.words;
    if (name?.value === 'cd') {
      const isPlain = target?.value !== undefined && /^[^-+]/.test(target.value) && more.length === 0;
      if (!isPlain || !this.trail.move(target.value!)) this.doubt('a cd that cannot be followed');
    }
  }

  /** The words and redirects of the last command. `from` is where the text before them ends. */
  private tail(nodes: Syntax[], from: number | undefined): void {
    for (const node of nodes) {
      const gap = this.source.slice(from ?? node.start, node.start);
      const isRedirect = node.type.endsWith('_redirect');
      if (!/^(?:[ \t]|\\\n)*$/.test(gap)) throw misread();
      if (from !== undefined && !/[ \t]/.test(gap)) {
        // A number or a `{name}` that touches a redirect belongs to it.
        const before = this.source.slice(Math.max(0, from - 20), from);
        if (!isRedirect || !/^[<>&]/.test(node.text) || /(?:^|[\s;&|(])\d+$|\}$/.test(before)) throw misread();
      }
      from = node.end;
      const { last } = this;
      if (isRedirect) this.redirect(node);
      else if (node.type === 'variable_assignment') this.distrust(node, syntaxNames[node.type]!);
      else if (last) last.words.push(this.word(node));
      else if (wordTypes.test(node.type)) throw misread();
      else this.distrust(node, 'unusual syntax');
      if (!isRedirect) this.last = last;
    }
  }

  private word(node: Syntax): Word {
    if (node.text.startsWith('#')) throw misread();
    return readWord(node, this);
  }

  private redirect(node: Syntax): void {
    if (node.type === 'heredoc_redirect') return this.hereDocument(node);
    const [descriptor] = node.children.filter(({ type }) => type === 'file_descriptor');
    const [operator, target, ...words] = node.children.filter((child) => child !== descriptor);
    if (!operator || (descriptor && !/^\d+$/.test(descriptor.text))) throw misread();
    // dash reads `&>` as two operators, and `10>` as a word and an operator.
    if (operator.type.startsWith('&') || (descriptor?.text.length ?? 0) > 1) {
      if (words.length > 0 || this.last?.words.length === 0) throw misread();
      this.doubt(`the redirect ${node.text}, which shells read differently`);
    }
    if (operator.type.endsWith('&-')) return this.tail(target ? [target, ...words] : [], operator.end);
    if (!target || !/^[ \t]*$/.test(this.source.slice(operator.end, target.start))) throw misread();

    const { value } = this.word(target);
    const text = this.source.slice(node.start, target.end);
    // zsh has the operator `>!`, and the wildcard `<1-9>`.
    if (value === undefined || /^!|^\d*-\d*$|^$/.test(value)) this.doubt(`the redirect ${text}`);
    else if (operator.type === '<<<') this.feed(value);
    else if (operator.type.endsWith('&')) {
      if (!/^[0-2]$/.test(value)) this.doubt(`the redirect ${text}`);
    } else if (value !== '/dev/null') {
      const access = operator.type === '<' ? 'read' : 'write';
      // The shell opens a group's file before it runs the group's `cd`. After a group, `here` covers both.
      this.script.redirects.push({ text, access, path: value, routes: this.trail.here });
    }
    if (words.length > 0 && this.last?.words[0]?.value === 'cd') this.doubt('a cd that cannot be followed');
    this.tail(words, target.end);
  }

  private feed(input: string): void {
    if (this.last) this.last.input = input;
  }

  private hereDocument(node: Syntax): void {
    const { body, isQuoted, rest } = hereDocumentOf(node, this.source);
    this.feed(body);
    if (!isQuoted && /[$`]/.test(body)) {
      this.doubt('an expansion in a here-document');
      for (const source of substitutionsIn(body, this.parse)) this.nested(source);
    }
    // The bash of macOS looks for the end of a substitution without regard to here-documents.
    if (this.substitutions > 0 && /[()'"`\\]/.test(body)) this.doubt('quotes or brackets in a nested here-document');
    if (this.last?.words[0]?.value === 'cd') this.doubt('a cd that cannot be followed');

    const opened = node.children.find(({ type }) => type === 'heredoc_start')!.end;
    const next = rest.findIndex(({ type }) => type === 'pipeline' || joints.includes(type));
    const own = next < 0 ? rest : rest.slice(0, next);
    this.tail(own, opened);
    if (next >= 0) this.sequence(rest.slice(next), own.at(-1)?.end ?? opened, rest.at(-1)!.end);
  }
}
