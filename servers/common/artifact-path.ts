/** Models often write the folder's own name before a path in it. */
export function artifactPath(path: string): string {
  return path.replace(/^(\.\/)?artifacts([\\/]|$)/, '') || '.';
}
