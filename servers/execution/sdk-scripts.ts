import * as z from 'zod';
import {
  defaultScriptMs,
  defineTool,
  type ListedScript,
  read,
  readsScripts,
  runsScripts,
  type ScriptRef,
  type ScriptRun,
  scriptScopes,
  ToolError,
} from '../../sdk/authoring.js';
import { projectArgument } from '../../sdk/projects.js';
import type { ScriptInput } from '../../sdk/script/meta.js';
import { lastLines, timeoutArgument, windDownMs } from '../common/commands/command-report.js';

const shownLogChars = 4000;

const isPath = (name: string): boolean => /[./\\]/.test(name);

export const runInstalledScript = defineTool({
  name: 'run_installed_script',
  aliases: ['run_script'],
  description:
    'Run an SDK script in the sandbox: one from list_scripts, a workspace file, or unsaved source. A script can read many files or call many tools and return only its result. It imports { gezel } from "gezel-mcp/sdk", exports meta = { name, description, requires }, and calls gezel.output(value).',
  input: z.object({
    name: z.string().min(1).max(4096).describe("A script's name, or a workspace path"),
    input: z.record(z.string(), z.unknown()).optional(),
    scope: z.enum(scriptScopes).optional(),
    source: z
      .string()
      .optional()
      .describe(
        'TypeScript to run under that name. gezel.fs.read/listAll require "workspace.read"; gezel.mcp.call(tool, args), "network"',
      ),
    timeoutMs: timeoutArgument(defaultScriptMs),
    project: projectArgument,
  }),
  inProject: ({ project }) => project,
  effects: ({ name, source }) => [
    ...runsScripts,
    ...(source === undefined && isPath(name) ? [read('.'), read(name)] : []),
  ],
  // What the script's own calls may do, which clients' hints have to reflect.
  mayAlso: ['write', 'state', 'network', 'send'],
  timeoutMs: ({ timeoutMs }) => timeoutMs + windDownMs,
  async run({ name, input, scope, source, timeoutMs }, { scripts, call }) {
    const ref: ScriptRef = source !== undefined ? { name, source } : isPath(name) ? { path: name } : { name, scope };
    const trigger = {
      kind: ['cli', 'console'].includes(call.caller) ? 'manual' : 'chat',
      caller: call.caller,
    } as const;
    const run = await scripts.run(ref, { input, trigger, timeoutMs });
    const { id: runId, status, error, output } = run;
    const logs = lastLines(run.logs, shownLogChars) || undefined;
    const result = { runId, status, error, output, callsSummary: countCalls(run), logs };
    if (status !== 'ok') throw new ToolError(JSON.stringify(result));
    return result;
  },
});

export const listScripts = defineTool({
  name: 'list_scripts',
  description:
    "List the SDK scripts that run_installed_script can run: the project's, the user's and the standard gates, each with its inputs and capabilities.",
  input: z.object({ project: projectArgument, json: z.boolean().optional() }),
  inProject: ({ project }) => project,
  effects: () => [readsScripts],
  async run({ json }, { scripts }) {
    const listed = await scripts.list();
    if (json) return listed;
    const sections = scriptScopes.map((scope) => {
      const lines = listed.filter((script) => script.scope === scope).map(describeScript);
      return [`${scope} scripts:${lines.length === 0 ? ' none' : ''}`, ...lines].join('\n');
    });
    return sections.join('\n\n');
  },
});

export const getScriptRun = defineTool({
  name: 'get_script_run',
  description: "The saved trace of an SDK script's run: its inputs, output, logs, error, and each call that it made.",
  input: z.object({ runId: z.string().min(1).max(100), project: projectArgument }),
  inProject: ({ project }) => project,
  effects: () => [readsScripts],
  async run({ runId }, { scripts }) {
    const { calls, ...run } = await scripts.runOf(runId);
    // The calls go last, where a long reply is cut.
    return { ...run, calls };
  },
});

function countCalls({ calls }: ScriptRun): { kind: string; count: number; failed?: number }[] {
  return [...new Set(calls.map(({ kind }) => kind))].map((kind) => {
    const ofKind = calls.filter((call) => call.kind === kind);
    return { kind, count: ofKind.length, failed: ofKind.filter(({ error }) => error).length || undefined };
  });
}

function describeScript({ name, meta, problem }: ListedScript): string {
  if (!meta) return `${name}: cannot run. ${problem}`;
  const inputs = Object.entries(meta.inputs ?? {}).map(([field, input]) => describeInput(field, input));
  const traits = [meta.kind ?? 'action', ...(meta.requires ?? [])];
  return `${name}(${inputs.join(', ')}) [${traits.join(', ')}] ${meta.description}`;
}

function describeInput(name: string, input: ScriptInput): string {
  const type = input.type === 'choice' ? input.options.map(({ value }) => value).join('|') : input.type;
  const preset = 'default' in input ? ` = ${JSON.stringify(input.default)}` : '';
  return `${name}${input.required && !preset ? '' : '?'}: ${type}${preset}`;
}
