export const sdkModules = ['index', 'checks', 'stores'] as const;
export type SdkModule = (typeof sdkModules)[number];

/** This package's name for the SDK, and the one that scripts written for Gezel use. */
export const sdkNames = ['gezel-mcp/sdk', '@bendyline/gezel-sdk'] as const;

export const scriptExtensions = ['.ts', '.mts', '.js', '.mjs'];

export function sdkSpecifier(name: string, module: SdkModule): string {
  return module === 'index' ? name : `${name}/${module}`;
}

export function sdkModuleOf(specifier: string): SdkModule | undefined {
  return sdkModules.find((module) => sdkNames.some((name) => sdkSpecifier(name, module) === specifier));
}

export function isTypeScript(path: string): boolean {
  return !/\.[cm]?js$/i.test(path);
}

/** The files that an import may mean, as TypeScript reads it. */
export function spellingsOf(path: string): string[] {
  const withExtension = [path, `${path}/index`].flatMap((stem) =>
    scriptExtensions.map((extension) => stem + extension),
  );
  return [...new Set([path, path.replace(/\.([cm]?)js$/, '.$1ts'), ...withExtension])];
}
