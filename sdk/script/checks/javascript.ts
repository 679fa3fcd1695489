import { type CheckResult, fail, pass, passUnless } from './result.js';

export interface InlineScript {
  body: string;
  /** The text between `<script` and `>`. */
  attrs: string;
}

export interface ScriptValidation {
  totalBytes: number;
  allParse: boolean;
  perScript: { bytes: number; parses: boolean; error?: string }[];
  firstError?: string;
}

const commentsAndStrings = /\/\/.*|\/\*[\s\S]*?\*\/|(["'])(?:\\[\s\S]|(?!\1)[^\\\n])*\1|`(?:\\[\s\S]|[^\\`])*`/g;
const statementStart = String.raw`(?<=(?:^|[;}]|\*/)[ \t]*)`;
const source = String.raw`(["'])([^"'\n]*)\2(?:\s*(?:with|assert)\s*\{[^}]*\})?`;
const importStatement = new RegExp(
  String.raw`${statementStart}import\b\s*(?:([\w$*\s,]*(?:\{[^}]*\})?)\s*from\s*)?${source}`,
  'gm',
);
const exportList = new RegExp(
  String.raw`${statementStart}export\s*(\{[^}]*\}|\*(?:\s*as\s+[\w$]+)?)(?:\s*from\s*${source})?`,
  'gm',
);

const typeScriptSyntax: readonly (readonly [pattern: RegExp, name: string])[] = [
  [/\binterface\s+\w+[^\n{]*\{/, 'an interface'],
  [/\btype\s+\w+(<[^>\n]*>)?\s*=/, 'a type alias'],
  [/\benum\s+\w+\s*\{/, 'an enum'],
  [/\b(let|const|var)\s+[\w$]+\s*:\s*\w+/, 'a type annotation'],
  [/\(\s*[\w$]+\??\s*:\s*[\w[\]]+|\)\s*:\s*(string|number|boolean|void|any)\b/, 'a type annotation'],
  [/[\w)\]]\s+as\s+(const|any|unknown|string|number|HTML\w+)\b/, 'a cast'],
  [/[\w)\]]!(?=[.[;,)])/, 'a non-null assertion'],
];

/** Names that are often imported from the wrong built-in module, by the modules that have them. */
const namesByModule: Readonly<Record<string, readonly string[]>> = {
  url: ['fileURLToPath', 'pathToFileURL'],
  path: ['dirname', 'basename', 'extname', 'join', 'relative'],
  fs: ['readFileSync', 'writeFileSync', 'existsSync', 'mkdirSync', 'readdirSync', 'statSync', 'createReadStream'],
  module: ['createRequire'],
  util: ['promisify'],
  os: ['homedir', 'tmpdir'],
};

/** A script with `type="module"` may import and export. */
export function validateScriptSyntax(scripts: readonly InlineScript[]): ScriptValidation {
  const perScript = scripts.map(({ body, attrs }) => {
    const error = syntaxErrorOf(body, /\btype\s*=\s*["']?module/i.test(attrs ?? ''));
    return { bytes: body.length, parses: error === undefined, ...(error && { error }) };
  });
  const firstError = perScript.find(({ error }) => error)?.error;
  const totalBytes = perScript.reduce((total, { bytes }) => total + bytes, 0);
  return { totalBytes, allParse: firstError === undefined, perScript, ...(firstError && { firstError }) };
}

/** A guess at why a script does not parse. Null if nothing in it looks like TypeScript. */
export function detectTypeScriptOnlySyntax(body: string): string | null {
  const code = codeOf(body);
  for (const [pattern, name] of typeScriptSyntax) {
    const found = code.match(pattern)?.[0];
    if (found) return `${name} (${found.replace(/\s+/g, ' ')})`;
  }
  return null;
}

export function standaloneJsParses(content: string, file = 'The script'): CheckResult {
  const error = syntaxErrorOf(content.replace(/^\ufeff?#!.*/, ''), true);
  return error === undefined ? pass(`${file} parses.`) : fail(`${file} does not parse: ${error}`);
}

/** Finds imports that fail when the module loads: a name from the wrong built-in module, or one that is bound twice. */
export function esmImports(content: string, file = 'The module'): CheckResult {
  const problems: string[] = [];
  const bound = new Set<string>();
  const uncommented = content.replace(commentsAndStrings, (found) => (/^["']/.test(found) ? found : ' '));
  const imports = [...uncommented.matchAll(importStatement)];
  for (const [, clause = '', , specifier = ''] of imports) {
    const from = specifier.replace(/^node:/, '');
    for (const item of clause.match(/\{([^}]*)\}/)?.[1]?.split(',') ?? []) {
      const [name = '', local = name] = item.trim().split(/\s+as\s+/);
      const home = Object.keys(namesByModule).find((module) => namesByModule[module]?.includes(name));
      const isBuiltIn = Object.hasOwn(namesByModule, from) || from === 'fs/promises';
      if (isBuiltIn && home && home !== from)
        problems.push(`${file} imports ${name} from ${specifier}, which lacks it. Import it from node:${home}.`);
      if (local !== '' && bound.has(local)) problems.push(`${file} imports ${local} twice. Remove one.`);
      bound.add(local);
    }
  }
  const code = codeOf(content);
  const isModule = file.endsWith('.mjs') || (imports.length > 0 && file.endsWith('.js'));
  if (
    isModule &&
    /(?<![.\w$])require\s*\(/.test(code) &&
    !/createRequire|\brequire\s*=|function\s+require\b/.test(code)
  )
    problems.push(`${file} is an ES module, where require() does not exist. Use import.`);
  return passUnless(problems, `${file} has no import that is known to fail.`);
}

/** For a test's failure output, in which a function returned `{ items: [...] }` where the list itself was expected. */
export function wrapperReturnHint(lines: readonly string[]): string | null {
  const output = lines.join('\n');
  const field = output.match(/\b(?:got|received|actual)\b[:\s]*\{\s*["']?([\w$]+)["']?\s*:\s*\[/i)?.[1];
  if (field === undefined || !/\bexpected\b[:\s]*(\[|(an?\s+)?array)/i.test(output)) return null;
  return `The code returns an object that wraps the list in "${field}". Return the array itself.`;
}

function codeOf(text: string): string {
  return text.replace(commentsAndStrings, ' ');
}

/** Compiles the code as the body of a function that is never called. */
function syntaxErrorOf(code: string, isModule: boolean): string | undefined {
  const compile = isModule ? Object.getPrototypeOf(async () => {}).constructor : Function;
  try {
    compile(isModule ? withoutModuleSyntax(code) : code);
    return undefined;
  } catch (error) {
    const typeScript = detectTypeScriptOnlySyntax(code);
    return `${Object(error).message}.${typeScript ? ` It has ${typeScript}, which is TypeScript; remove that.` : ''}`;
  }
}

function withoutModuleSyntax(code: string): string {
  return code
    .replace(importStatement, '')
    .replace(exportList, '')
    .replace(new RegExp(`${statementStart}export\\s+default\\b`, 'gm'), ';this.exported =')
    .replace(/(;this\.exported =)(?=\s*(async\s+)?(function|class)\b\s*\*?\s*(?!extends\b)[\w$])/g, '')
    .replace(new RegExp(`${statementStart}export\\s+(?=(const|let|var|function|class|async)\\b)`, 'gm'), '')
    .replace(/\bimport\.meta\b/g, 'this');
}
