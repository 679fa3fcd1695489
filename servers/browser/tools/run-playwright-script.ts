import { createHash } from 'node:crypto';
import { createRequire } from 'node:module';
import * as z from 'zod';
import { type Command, type Context, defineTool, type Effect, exec, ToolError } from '../../../sdk/authoring.js';
import { artifactPath } from '../../common/artifact-path.js';
import { readsLocalPages } from '../../common/browser/addresses.js';
import { withBrowser } from '../../common/browser/engine.js';
import { localSite, locateFile } from '../../common/browser/local-site.js';
import { needsBrowser, startsBrowser } from '../../common/browser/program.js';
import { reportRun, timeoutArgument, windDownMs } from '../../common/commands/command-report.js';
import { decodeText } from '../../common/text/charset.js';
import { markUntrusted } from '../../common/untrusted.js';
import { effectsOfHosts, hostsArgument, refusalAdvice, refusalLines, sendArgument, withSending } from '../reach.js';
import type { ScriptJob } from '../worker/playwright-script.program.js';

/** The user reads all of it before it runs. */
const maxSourceBytes = 100_000;

const input = z.object({
  path: z
    .string()
    .min(1)
    .max(4096)
    .describe('A JavaScript or TypeScript file among the artifacts, or else in the workspace.'),
  mode: z
    .enum(['test', 'script'])
    .optional()
    .describe('The default is test for *.spec.* and *.test.*, and else script.'),
  hosts: hostsArgument,
  send: sendArgument,
  timeoutMs: timeoutArgument(120_000),
});

type Arguments = z.output<typeof input>;

interface Script {
  readonly source: string;
  readonly mode: ScriptJob['mode'];
  readonly command: Command;
  readonly effect: Effect;
}

export const runPlaywrightScript = defineTool({
  name: 'run_playwright_script',
  description:
    "Run one file that imports playwright or @playwright/test, for more than browse_web's steps can do. page.goto('index.html') opens a workspace file; name web hosts in hosts. The code has the user's authority, so they are shown it and asked.",
  input,
  needs: [needsBrowser],
  mayAlso: ['network', 'send'],
  effects: ({ hosts, send }) => [startsBrowser, ...readsLocalPages, ...withSending(effectsOfHosts(hosts), send)],
  timeoutMs: ({ timeoutMs }) => timeoutMs + windDownMs,
  async plan(args, context) {
    const { source, effect } = await loadScript(args, context);
    const preview = `Run ${args.path} with your authority. It is not sandboxed, and can read, change and send whatever you can.\n\n${source}`;
    return { preview, effects: [effect] };
  },
  async run(args, context) {
    const { source, mode, command } = await loadScript(args, context);
    return withBrowser(context, { site: localSite({ folders: context }) }, async ({ access, refusals }) => {
      const job: ScriptJob = { source, mode, name: args.path, access, artifacts: context.artifacts.root };
      const wrap = (report: string): string =>
        [
          markUntrusted(args.path, [report, ...refusalLines(refusals)].join('\n')),
          ...refusalAdvice(refusals, { canSend: true }),
        ].join('\n');
      const report = await reportRun(context, args, (options) =>
        context.exec.run(command, { ...options, input: JSON.stringify(job) }),
      ).catch((error) => {
        throw error instanceof ToolError && error.code === 'failed' ? new ToolError(wrap(error.message)) : error;
      });
      return wrap(report);
    });
  },
});

async function loadScript({ path, mode: chosen }: Arguments, context: Context): Promise<Script> {
  const content = await readScript(path, context);
  if (content.length > maxSourceBytes)
    throw new ToolError(`${path} is larger than 100,000 bytes. Split it.`, 'invalid');
  const mode = chosen ?? (/\.(spec|test)\.\w+$/i.test(path) ? 'test' : 'script');
  // The hash is a word of the command, so code that changed after the approval is another command.
  const hash = createHash('sha256').update(content).digest('hex').slice(0, 32);
  const runner = createRequire(import.meta.url).resolve('./workers/playwright-script.mjs');
  const command = { program: process.execPath, args: [runner, mode, path, hash] };
  return { source: (await decodeText(content, path)).text, mode, command, effect: exec(command, hash) };
}

async function readScript(path: string, context: Context): Promise<Buffer> {
  if (!/\.[cm]?[jt]s$/i.test(path))
    throw new ToolError(`${path} is not a script. Give a .js, .mjs or .ts file.`, 'invalid');
  const artifact = await context.artifacts.stat(artifactPath(path)).catch(() => undefined);
  if (artifact) return context.artifacts.read(artifactPath(path));
  const located = await locateFile(context, path);
  if (await located.files.stat(located.path)) return located.files.read(located.path);
  throw new ToolError(
    `There is no ${path} among the artifacts or in the workspace. Save it with write_artifact first.`,
    'not-found',
  );
}
