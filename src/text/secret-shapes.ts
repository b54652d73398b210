// Finds secrets whose values seatmux does not know, by their format or by the name that they are assigned to.

/** A range of positions in a text. */
export type Span = [start: number, end: number];

export const secretWord: string = [
  '(?:api|access|private|secret|account|encryption|signing|master)[_-]?key',
  'secret|token|passw(?:or)?d|passphrase|credentials?|[a-z\\d][_.-](?:pass|pwd)',
].join('|');
const name = `(?:${secretWord}|;pwd|\\b(?:pwd|pass)(?= = )|[\\s:]_auth|^_auth|client-key)(?:_key)?(?:_base|-data)?`;

const shellSyntax = String.raw`"'\`$;|&<>(){}\\`;
const value = String.raw`[^\s${shellSyntax}]`;
const phrase = String.raw`[^\r\n${shellSyntax}]`;
/** Shell characters that may occur inside a password, where they start neither a variable nor a second command. */
const innerMarks = String.raw`(?:\${1,3}(?![A-Z_]{2})|&)`;
const quote = String.raw`\\{0,3}["']`;
const blanks = String.raw`[ \t]{0,40}`;
const lineBreak = String.raw`(?:\r?\n|\\r\\n|\\n)`;
/** What `cat -n`, `grep -n` or a diff puts before a line, and its indent. */
const gutter = String.raw`(?:(?:[\w./~-]{1,200}:)?(?: {0,8}\d{1,7}(?:[\t→:|-]|\\t))?[+-]?)(?:[ \t]|\\t){0,40}`;
const lineStart = String.raw`(?:^|\\n)${gutter}`;
const lineEnd = String.raw`[ \t]{0,4}(?:$|\\[rn])`;
const netrcGap = String.raw`(?:[ \t]{1,40}|[ \t]{0,4}${lineBreak}${gutter})`;
const netrcField = String.raw`${netrcGap}(?:login|account|port)[ \t]{1,40}${value}{1,200}`;

interface Around {
  before: string;
  after: string;
}

interface Shape {
  /** The secret is all that follows the first group. */
  pattern: RegExp;
  isHarmless?: (secret: string, lead: string, around: Around) => boolean;
}

/**
 * The match of `lead` stays visible, and that of `secret` is hidden. An unbounded repetition must come last in its
 * pattern, which keeps matching linear. It must be a plain `*`, because V8 overflows the stack on a long match of
 * `{n,}`.
 */
function shape(lead: string, secret: string, flags = 'i', isHarmless?: Shape['isHarmless']): Shape {
  return { pattern: new RegExp(`(${lead})${secret}`, `gm${flags}`), isHarmless };
}

const r = String.raw;
const shapes: Shape[] = [
  // Keys that have a prefix of their own.
  shape('', r`(?<![\w-])(?:sk|rk|xai|glpat|xox[a-z])[-_][\w-]{16}[\w-]*`, ''),
  shape('', r`\b(?:gh[pousr]_|github_pat_|npm_|hf_|AIza)[\w-]{20}[\w-]*`, ''),
  shape('', r`\b(?:AKIA|ASIA)[A-Z\d]{16}[A-Z\d]*`, ''),
  shape('', r`(?<![\w-])eyJ[\w-]{8,500}\.eyJ[\w.-]{8}[\w.-]*`, ''),

  // Headers and URLs.
  shape(r`\b(?:Bearer|Authorization: {0,2}(?:Basic|token|ApiKey|Bot)) {1,2}`, r`[\w.~+/=-]{8}[\w.~+/=-]*`),
  shape(r`\bAuthorization(?:${quote})?: {0,2}(?:${quote})?`, r`[\w.~+/=-]{16}[\w.~+/=-]*`, 'i', isCode),
  shape(r`=(?<=\bCookie: [^\r\n=]{1,100}=|\bCookie: [^\r\n]{1,1000}; [\w.-]{1,100}=)`, `${value}{8}${value}*`),
  shape(r`:\/\/[\w.%+@-]{0,100}:`, r`(?:(?![/,])${value}){1,200}(?=@)`),
  shape(r`https?:\/\/`, r`[\w-]{20,200}(?=@)`),
  shape(r`[?&](?:key|sig|(?:X-\w{3,4}-)?Signature)=`, r`[\w%+/=-]{12}[\w%+/=-]*`),

  // A passphrase, which may have spaces.
  shape(
    r`pass(?<=${lineStart}[\w.-]{0,40}pass)(?:word|phrase) = `,
    r`(?:[\w-]{2,40}(?: [\w@!-]{1,100}){1,12}|[A-Za-z\d]{1,3})(?=${lineEnd})`,
    'i',
    (words) => words.split(' ').some((word) => keyword.test(word)),
  ),

  // .netrc and .pgpass, where a password is recognised by its position.
  shape(
    r`(?:\b|\\n)(?:machine ${value}{1,200}(?:${netrcField}){0,3}|default(?:${netrcField}){1,3})${netrcGap}password[ \t]{1,40}"?`,
    r`(?:(?<=")${phrase}{1,200}|${value}{1,100}(?:${innerMarks}${value}{1,100}){0,8}${value}*)`,
    '',
  ),
  shape(
    r`password(?<=${lineStart}(?:login ${value}{1,200} )?password)[ \t]{1,40}`,
    r`${value}{1,100}(?:${innerMarks}${value}{1,100}){0,8}(?=${lineEnd})`,
    '',
    (word) =>
      /^:?=|[:?]$|^[a-z]+\.$|^(?:[a-z]+ed|reset|change|incorrect|invalid|mismatch|manager|field|policy)$/.test(word),
  ),
  shape(
    r`:(?<=${lineStart}(?!\d+:)(?:[\w./-]{1,200}|\*):)(?:\d{4,5}|\*):(?:[a-z_][\w-]{0,62}|\*):(?:[a-z_][\w.@-]{0,62}|\*):`,
    r`${value}{1,100}(?:(?:${innerMarks}|\\(?=:))${value}{1,100}){0,8}(?=${lineEnd})`,
  ),

  // Commands.
  shape(
    r`(?:--(?:${secretWord})|aws_secret_access_key|_authToken|sshpass -p) {1,2}["']?(?![-=])`,
    `${value}{4}${value}*`,
  ),
  shape(r`\bcurl [^\n;|&]{0,200}?(?<= )(?:-u|--user) ["']?[\w.@+-]{1,100}:`, `${value}${value}*`, ''),
  shape(r`\b(?:mysql|mysqldump|mariadb) [^\n;|&]{0,200}?(?<= )-p["']?`, `${value}{4}${value}*`, ''),
  shape(r`\b(?:IDENTIFIED BY|PASSWORD) '`, r`${phrase}{4,200}(?='|$)`, ''),
];

/** A value assigned to a name that suggests a secret: INI, TOML, YAML, JSON, XML, .env, .npmrc and source code. */
const namedShapes: Shape[] = [
  shape(
    r`(?:${name}|"auth)(?:${quote})?${blanks}(?:=>|:=|[=:])${blanks}(?:"""|'''|${quote})`,
    r`(?:${phrase}{4,200}|${value}{1,100}(?:(?:${innerMarks}|[;|<>()]){1,3}${value}{1,100}){1,8})(?=\\{0,3}(?:["']|$))`,
  ),
  shape(r`${name}(?:${quote})?(?:=|:${blanks})${quote}`, `${value}{4}${value}*`),
  shape(r`${name}(?:${quote})?[=:：](?![=:])`, `${value}{4}${value}*`, 'i', isCode),
  shape(
    r`${name}(?:${quote})?(?:[ \t]{1,40}=(?![=~])${blanks}|[=:][ \t]{1,40})`,
    r`(?:${value}{1,100}(?:${innerMarks}${value}{1,100}){1,8}|${value}{4})${value}*`,
    'i',
    isCode,
  ),
  shape(r`${name}: [|>]-?${lineBreak}${gutter}(?!-)`, `${value}{4}${value}*`),
  shape(r`${name}["']?${lineBreak}${gutter}value: ["']?`, `${value}{4}${value}*`),
  shape(r`\bdefine\( ?["'][\w.-]{0,40}${name}["'], ?["']`, `${value}{4}${value}*`),
  shape(r`<[\w.-]{0,40}${name}>`, `${value}{4,200}(?=<|$)`),
];
/**
 * A quick test before `namedShapes`, which all need such a name. Most texts have none, and those patterns compile
 * slowly.
 */
const anyName = new RegExp(`${name}|"auth`, 'im');

const keyword =
  /^(?:null|nil|none|undefined|true|false|await|async|new|yield|typeof|function|lambda|if|or|string|str|number|bool|boolean|bytes|unknown)$/i;

/** A variable or a member path, and the punctuation after it. A word with a digit is more likely a password. */
const reference = /^!?([A-Za-z_]+|[A-Za-z_]\w{0,30}(?:\??\.[A-Za-z_]\w*){1,8})(\[.*|[,:?\]]*)$/;

/** Whether what is assigned to a secret's name is an expression or a type, as in `token = next()`. */
function isCode(secret: string, lead: string, { before, after }: Around): boolean {
  const [, word = '', marks = ''] = (secret.length < 100 && reference.exec(secret)) || [];
  if (word === '') return false;
  if (keyword.test(word) || marks.startsWith('[') || after.startsWith('(')) return true;
  const isArgument = /^[,)]/.test(marks + after);
  const isMember = word.includes('.');
  const isNamesake = lead.toLowerCase().startsWith(word.toLowerCase());
  // With no space, this is most likely a variable of the shell or a part of a connection string.
  if (!/\s/.test(lead)) return isArgument && (isMember || isNamesake);
  if (isArgument || /^(?:;| [+?|] ?| or | if )/.test(after) || /^(?:this|self|process)\./.test(word)) return true;
  if (!lead.includes('=')) return false;
  const isDeclared = /(?:\b(?:const|let|var|val|type) |\b(?:self|this)\.|\w, )\w*$/.test(before);
  const isParsersToken = /^token/i.test(lead) && /^[A-Z][a-z]+$|token$/.test(word);
  return isDeclared || isParsersToken || (isMember && !/\d/.test(word)) || (isNamesake && before.endsWith('.'));
}

const betweenShellSyntax = new RegExp(`[^${shellSyntax}]+`, 'g');

/** Spans never include shell syntax, so that masking cannot hide a command from the person who approves it. */
export function shapeSpans(text: string): Span[] {
  const spans: Span[] = [];
  for (const { pattern, isHarmless } of anyName.test(text) ? [...shapes, ...namedShapes] : shapes) {
    // `matchAll` would copy the pattern, which takes longer than searching a short text.
    pattern.lastIndex = 0;
    for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
      const { 0: whole, 1: lead = '', index } = match;
      const [start, end] = [index + lead.length, index + whole.length];
      const secret = text.slice(start, end);
      const around = { before: text.slice(Math.max(0, index - 60), index), after: text.slice(end, end + 4) };
      if (isHarmless?.(secret, lead, around)) continue;
      for (const part of secret.matchAll(betweenShellSyntax))
        spans.push([start + part.index, start + part.index + part[0].length]);
    }
  }
  return spans;
}
