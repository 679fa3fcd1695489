import * as z from 'zod';
import { type Context, type RunOptions, type RunResult, ToolError } from '../../../sdk/authoring.js';
import packagesSettings from './packages.settings.js';

/** How the user's npm reaches a registry: its configuration, proxies, certificates and the usual token variables. */
const npmVariables = /^(npm_config_.+|(https?|no)_proxy|NODE_EXTRA_CA_CERTS|NPM_TOKEN|NODE_AUTH_TOKEN)$/i;

/** No such program exists. npm builds a git dependency by running its scripts, in older versions whatever it is told. */
const noProgram = 'disabled-by-gezel';

/** Options, since they beat the user's configuration. */
const safeguards = [
  ...['--ignore-scripts', `--git=${noProgram}`, `--script-shell=${noProgram}`, '--install-links=false'],
  ...['--global=false', '--save', '--dry-run=false', '--package-lock-only=false', '--workspaces=false'],
  ...['--no-audit', '--no-fund', '--no-update-notifier', '--no-color', '--loglevel=error'],
];

/** Variables, since an npm that does not know one of them passes over it. */
const registryOnly = Object.fromEntries(
  ['git', 'remote', 'file', 'directory'].map((source) => [`npm_config_allow_${source}`, 'none']),
);

/** npm, working in the project's private package folder and nowhere else. */
export function runNpm(context: Context, args: readonly string[], options?: RunOptions): Promise<RunResult> {
  const { root } = context.folders.ofProject('packages');
  const { registry } = context.settings.section(packagesSettings);
  const flags = [`--prefix=${root}`, ...safeguards, ...(registry ? [`--registry=${registry}`] : [])];
  const helper = { program: 'npm', args: [...flags, ...args], cwd: root, env: registryOnly, inherit: npmVariables };
  return context.exec.runHelper(helper, options);
}

/** Which host npm would ask for a package. A scope can have a registry of its own. */
export async function registryHosts(context: Context): Promise<(name: string) => string> {
  const { status, stdout, stderr } = await runNpm(context, ['config', 'list', '--json']);
  if (status !== 0) throw new ToolError(`npm cannot read its configuration:\n${stderr.trim()}`);
  const config = z.record(z.string(), z.unknown()).parse(JSON.parse(stdout));
  return (name) => {
    const registry = String(config[`${name.split('/')[0]}:registry`] ?? config.registry);
    if (!URL.canParse(registry))
      throw new ToolError('npm does not tell which registry it uses. Set packages.registry in settings.json.');
    return new URL(registry).hostname;
  };
}
