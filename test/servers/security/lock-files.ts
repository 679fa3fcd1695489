/** One file of each format, with the packages that it locks. */
export const lockFiles = {
  'npm/package-lock.json': [
    JSON.stringify({
      lockfileVersion: 3,
      packages: {
        '': { name: 'own' },
        'node_modules/left': { version: '1.0.0', license: 'MIT' },
        'node_modules/left/node_modules/@deep/right': { version: '2.0.0', dev: true },
      },
    }),
    ['left 1.0.0', '@deep/right 2.0.0'],
  ],
  'pnpm/pnpm-lock.yaml': [
    "lockfileVersion: '9.0'\npackages:\n  '@scope/up@3.1.0':\n    resolution: {integrity: x}\n",
    ['@scope/up 3.1.0'],
  ],
  'yarn1/yarn.lock': [
    '# yarn lockfile v1\n\n\n"@old/down@^4.0.0", "@old/down@^4.1.0":\n  version "4.2.0"\n',
    ['@old/down 4.2.0'],
  ],
  'yarn4/yarn.lock': [
    '__metadata:\n  version: 8\n\n"berry@npm:^5.0.0":\n  version: 5.0.1\n  resolution: "berry@npm:5.0.1"\n',
    ['berry 5.0.1'],
  ],
  'pip/requirements.txt': ['# web\nSome_Lib[extra]==6.0 ; python_version > "3.8"\n', ['Some_Lib 6.0']],
  'poetry/poetry.lock': ['[[package]]\nname = "verse"\nversion = "7.0.0"\n', ['verse 7.0.0']],
  'pipenv/Pipfile.lock': ['{"default": {"pipe": {"version": "==8.0.0"}}}', ['pipe 8.0.0']],
  'go/go.mod': ['module own\n\nrequire (\n\texample.com/mod v1.9.0 // indirect\n)\n', ['example.com/mod v1.9.0']],
  'rust/Cargo.lock': [
    'version = 3\n\n[[package]]\nname = "crab"\nversion = "0.10.0"\nsource = "registry+https://example.com/index"\n',
    ['crab 0.10.0'],
  ],
};

export const lockedPackages = Object.values(lockFiles).flatMap(([, packages]) => packages);

export function lockFilesSavedAs(encode = (text) => text) {
  return Object.fromEntries(Object.entries(lockFiles).map(([path, [text]]) => [path, encode(text)]));
}
