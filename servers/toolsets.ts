/** Every built-in toolset, by id. Its code loads at its first call. */
export const toolsetLoaders = {
  'workspace-fs-read': () => import('./files/read-toolset.js'),
  'workspace-fs-write': () => import('./files/write-toolset.js'),
  artifacts: () => import('./artifacts/toolset.js'),
  history: () => import('./history/toolset.js'),
  'mcp-bridge': () => import('./bridge/bridge-toolset.js'),
  jobs: () => import('./bridge/jobs-toolset.js'),
};
