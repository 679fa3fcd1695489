/** What a script can do in place of a line of shell. */
type Action =
  | { readonly kind: 'run'; readonly script: string; readonly args: readonly string[] }
  | { readonly kind: 'cat' | 'ls'; readonly path: string }
  | { readonly kind: 'echo'; readonly text: string };

/** Words without anything that a shell would expand or act on, quoted or not. */
const plainLine = /^(?:[\p{L}\p{N}\s_.,:/@=+%-]|'[^']*'|"[^"$`\\!]*")*$/u;

/** A script's source, if each line of the block runs a package script, is cat, ls or echo, or does nothing. */
export function scriptForShell(name: string, block: string): string | undefined {
  const lines = block.split('\n').map((line) => actionsOf(line.trim().replace(/^\$ /, '')));
  const actions = lines.flatMap((line) => line ?? []);
  if (lines.includes(undefined) || actions.length === 0) return undefined;
  const requires = [
    'tasks.write',
    ...(actions.some(({ kind }) => kind === 'run') ? ['network'] : []),
    ...(actions.some((action) => 'path' in action) ? ['workspace.read'] : []),
  ];
  const inputs = {
    taskRef: { type: 'string', description: 'The task that gets the output as a note.', required: true },
    stepId: { type: 'string', description: 'The step of that note.' },
  };
  return `import { gezel } from 'gezel-mcp/sdk';

export const meta = ${JSON.stringify({ name, description: 'Runs a shell block of a skill.', inputs, requires }, null, 2)};

const output = [];
let ok = true;
try {
${actions.map((action) => `  output.push(${codeFor(action)});`).join('\n')}
} catch (error) {
  ok = false;
  output.push(error.message);
}
const note = \`Output of ${name}:\\n\${output.join('\\n').slice(-8000)}\`;
await gezel.task.appendNote(gezel.input.taskRef, note, gezel.input.stepId);
gezel.output({ ok });`;
}

/** Undefined for a line that only a shell can run. */
function actionsOf(line: string): Action[] | undefined {
  if (/^(#.*|:|true|set -\w+( pipefail)?|)$/.test(line)) return [];
  if (line.length > 2000 || !plainLine.test(line)) return undefined;
  const words = (line.match(/(?:[^\s'"]|'[^']*'|"[^"]*")+/g) ?? []).map((word) =>
    word.replace(/'([^']*)'|"([^"]*)"/g, '$1$2'),
  );
  const [program = '', ...args] = words;
  const paths = args.filter((word) => !word.startsWith('-'));
  const isInside = paths.every((path) => !/^\/|(^|\/)\.\.(\/|$)/.test(path));
  if (program === 'echo') return [{ kind: 'echo', text: args.join(' ') }];
  if (program === 'ls' && isInside) return (paths.length > 0 ? paths : ['.']).map((path) => ({ kind: 'ls', path }));
  if (program === 'cat' && isInside && paths.length > 0) return paths.map((path) => ({ kind: 'cat', path }));
  if (!['npm', 'pnpm', 'yarn', 'bun'].includes(program)) return undefined;
  const isShortForm = args[0] === 'test' && program !== 'bun';
  const [script, ...rest] = isShortForm ? args : args[0] === 'run' ? args.slice(1) : [];
  // npm keeps the options before -- for itself.
  const isForScript = rest.length === 0 || rest[0] === '--' || program !== 'npm';
  if (!script || script.startsWith('-') || !isForScript) return undefined;
  return [{ kind: 'run', script, args: rest[0] === '--' ? rest.slice(1) : rest }];
}

function codeFor(action: Action): string {
  switch (action.kind) {
    case 'echo':
      return JSON.stringify(action.text);
    case 'cat':
      return `await gezel.fs.read(${JSON.stringify(action.path)})`;
    case 'ls':
      return `...(await gezel.fs.list(${JSON.stringify(action.path)})).map(({ name }) => name)`;
    case 'run':
      return `await gezel.mcp.call('run_package_script', ${JSON.stringify({ script: action.script, args: action.args })})`;
  }
}
