import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { declaredIn } from '../support/declared-servers.js';
import { samplePath } from '../support/samples.js';
import { Scratch } from '../support/scratch.js';

// These name real commands and hosts, so they are parsed and never started.
const samples = JSON.parse(readFileSync(samplePath('configs', 'expected.json'), 'utf8'));

test.each(samples)(
  '$file imports, and means what it does in a project',
  async ({ file, servers, skipped, needsEnv = [] }) => {
    const path = samplePath('configs', file);
    const scratch = new Scratch();
    const variables = needsEnv.filter((name) => !(name in scratch.env));
    const bare = await scratch.json(['mcp', 'import', path, '--dry-run']);
    for (const name of variables) expect(JSON.stringify(bare.skipped)).toContain(name);

    const env = Object.fromEntries(variables.map((name) => [name, `value-of-${name}`]));
    const result = await scratch.json(['mcp', 'import', path], { env });
    expect(result.imported.toSorted()).toEqual(servers.toSorted());
    expect(result.skipped).toEqual(skipped.map((name) => ({ name, reason: expect.stringContaining('{input:') })));
    const imported = servers.map(declaredIn(scratch).launch);

    scratch.write('.mcp.json', readFileSync(path));
    const { launch, server } = declaredIn(scratch, env);
    expect(server(servers[0]).scope).toBe('project');
    expect(servers.map(launch)).toEqual(imported);
  },
);
