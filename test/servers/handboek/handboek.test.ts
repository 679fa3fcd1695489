import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { passagesOf } from '../../../servers/common/search/passages.js';
import { formatArticle } from '../../../servers/handboek/article.js';
import { gatewayWith } from '../../support/gateway.js';
import { repository } from '../../support/scratch.js';

const idsIn = (reply) => reply.match(/(?<=^==> )\S+/gm);
const words = (text) => text.split(/\s+/).filter(Boolean);

test('questions are answered from the shipped manual, for any role', async () => {
  const { ok } = await gatewayWith({}, { args: ['--role', 'planner'] });
  const questions = {
    'How do I connect Claude Desktop?': 'clients',
    'where are my memories stored': 'memory',
    'use a model from Ollama': 'models',
  };
  for (const [question, id] of Object.entries(questions))
    expect(idsIn(await ok('how_do_i', { question })), question).toContain(id);
  expect(idsIn(await ok('how_do_i', { question: 'undo', limit: 1 }))).toHaveLength(1);
  expect(await ok('how_do_i', { question: 'qqqzzz' })).toMatch(/^No article matches. The manual has: .*memory/);

  const page = readFileSync(join(repository, 'docs', 'memory.md'), 'utf8');
  expect(words(await ok('how_do_i', { question: 'memory' }))).toEqual(words(`==> memory <== ${page}`));
});

test('a long article is cut to its opening and its best sections, and names the rest', () => {
  const text = ['# Title\nSummary.', ...['One', 'Two', 'Three'].map((name) => `## ${name}\n${'text '.repeat(100)}`)];
  const passages = passagesOf(text.join('\n\n')).map((passage, position) => ({ ...passage, position }));
  expect(formatArticle({ id: 'page', passages, hits: [passages[3], passages[1]] }, 1000)).toMatch(
    /^==> page <==\n# Title\nSummary.\n\n## Three\n[tex ]+\n\n\[Left out: One; Two\]$/,
  );
});
