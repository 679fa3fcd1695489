// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the client fills these in.

interface PackageFile {
  readonly name: string;
  readonly version: string;
  readonly description: string;
  readonly license: string;
  readonly engines: { readonly node: string };
}

/** The `manifest.json` of an MCP bundle. */
export function bundleManifest(
  { name, version, description, license, engines }: PackageFile,
  platform: string,
): object {
  return {
    manifest_version: '0.3',
    name,
    display_name: 'Gezel tools',
    version,
    description,
    license,
    author: { name: 'Gezel tools' },
    server: {
      type: 'node',
      entry_point: 'dist/gezel.cjs',
      mcp_config: {
        command: 'node',
        args: ['${__dirname}/dist/gezel.cjs', 'serve', '--workspace', '${user_config.workspace}'],
      },
    },
    tools_generated: true,
    prompts_generated: true,
    user_config: {
      workspace: {
        type: 'directory',
        title: 'Workspace',
        description: 'The folder that the tools work in. Changes to it ask you first.',
        required: true,
      },
    },
    compatibility: { platforms: [platform], runtimes: { node: engines.node } },
  };
}
