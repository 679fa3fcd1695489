import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { samplePath } from '../support/samples.js';
import { repository } from '../support/scratch.js';

test('every published tool name is declared, in its toolset', () => {
  const published = JSON.parse(readFileSync(samplePath('..', 'tools.json'), 'utf8'));
  const { toolsets, tools } = JSON.parse(readFileSync(join(repository, 'dist/manifest.json'), 'utf8'));
  for (const [id, names] of Object.entries(published.toolsets)) {
    expect(toolsets.find((toolset) => toolset.id === id)?.tools, id).toEqual(expect.arrayContaining(names));
  }
  for (const [alias, name] of Object.entries(published.aliases)) {
    expect(tools.find((tool) => tool.name === name)?.aliases, name).toContain(alias);
  }
});
