import { parseArgs } from 'node:util';
import { messageOf } from '../../sdk/errors.js';
import { didYouMean } from '../../sdk/wording.js';
import { compose } from '../composition.js';
import { startExtras } from '../extras.js';
import { log } from '../log.js';
import type { Services } from '../pipeline/services.js';
import { type Command, type OptionSpecs, UsageError } from './command.js';
import { commands } from './commands.js';
import { commonOptions, Invocation } from './invocation.js';

/** Returns the exit status: 0 done, 1 failed or refused, 2 wrong usage. */
export async function main(argv: readonly string[], distFolder: string): Promise<number> {
  // `gezel history | head` is no error.
  process.stdout.on('error', () => {});
  const { name, rest } = splitCommand(argv);
  let command: Command | undefined;
  try {
    const services = compose(distFolder, process.env);
    if (name === undefined || name === 'help') return await printHelp(services, rest);
    command = await loadCommand(name);
    return await runCommand(services, command, rest);
  } catch (error) {
    log(messageOf(error));
    if (!(error instanceof UsageError)) return 1;
    process.stderr.write(`See: gezel ${command ? `${name} --help` : 'help'}\n`);
    return 2;
  }
}

async function runCommand(services: Services, command: Command, args: string[]): Promise<number> {
  const { values, positionals } = parse(args, { ...commonOptions, ...command.options });
  if (values.help) return print((await import('./help.js')).commandHelp(command));
  const [surplus] = positionals.slice(command.maxArguments);
  if (surplus !== undefined) throw new UsageError(`Unexpected argument ${surplus}. Quote an argument that has spaces.`);

  const { findings, flush } = await startExtras(services, process.env);
  const invocation = new Invocation(services, positionals, values, findings);
  if (!command.showsSetup) for (const { status, detail } of findings) if (status === 'problem') log(detail);
  for (const kind of invocation.allowed) services.allowed.add(kind);
  invocation.warnOfMisspeltRole();
  try {
    const report = await command.run(invocation);
    if (!report) return 0;
    print(values.json ? JSON.stringify(report.json, null, 2) : report.text);
    return report.failed ? 1 : 0;
  } finally {
    await flush?.();
  }
}

async function printHelp(services: Services, args: readonly string[]): Promise<number> {
  if (args.includes('--version') || args.includes('-v')) return print(services.catalog.manifest.version);
  const [topic] = args;
  const help = await import('./help.js');
  if (topic !== undefined && !topic.startsWith('-')) return print(help.commandHelp(await loadCommand(topic)));
  parse([...args], commonOptions);
  return print(await help.generalHelp());
}

/** The options that every command takes may come before its name. */
function splitCommand(argv: readonly string[]): { name?: string; rest: string[] } {
  const { tokens } = parseArgs({ args: [...argv], options: commonOptions, strict: false, tokens: true });
  const index = tokens.find(({ kind }) => kind === 'positional')?.index ?? argv.length;
  return { name: argv[index], rest: argv.toSpliced(index, 1) };
}

function loadCommand(name: string): Promise<Command> {
  const load = Object.hasOwn(commands, name) ? commands[name] : undefined;
  if (!load) throw new UsageError(`No command ${name}.${didYouMean(name, Object.keys(commands))}`);
  return load();
}

function parse(args: string[], options: OptionSpecs): { values: Record<string, unknown>; positionals: string[] } {
  try {
    return parseArgs({ args, options, allowPositionals: true });
  } catch (error) {
    const unknown = messageOf(error).match(/^Unknown option '(.+?)'/)?.[1];
    const known = Object.keys(options).map((name) => `--${name}`);
    throw new UsageError(
      unknown ? `No option ${unknown}.${didYouMean(unknown, known)}` : messageOf(error).split('\n')[0],
    );
  }
}

function print(text: string): 0 {
  process.stdout.write(text.endsWith('\n') ? text : `${text}\n`);
  return 0;
}
