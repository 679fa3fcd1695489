import assert from 'node:assert';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { docx, eml, paragraph, pdf, pptx, shape, textAt, xlsx } from '../support/documents.js';
import { entry, interleaved, scratchEnv, startServer, timed } from './harness.js';

const few = 200;

/** Words whose frequencies fall off as in real text, so that the vocabulary keeps growing with the corpus. */
function sentenceMaker() {
  let seed = 1;
  const word = () => {
    seed = (seed * 48_271) % 2_147_483_647;
    const rank = Math.floor(200_000 ** (seed / 2_147_483_647));
    return String(rank).replace(/\d/g, (digit) => 'ba de fi go ku la me ni po ru'.split(' ')[digit]);
  };
  return () => `${Array.from({ length: 12 }, word).join(' ')}.`;
}

/** About 500 words each. */
const writers = {
  docx: (lines) => docx(lines.map((line) => paragraph(line)).join('')),
  pdf: (lines) => pdf([lines.map((line, index) => textAt(40, 60 + 14 * index, line, 8)).join('')]),
  pptx: (lines) => pptx([0, 10, 20, 30].map((at) => ({ shapes: shape(lines.slice(at, at + 10).join(' ')) }))),
  xlsx: (lines) => xlsx({ Data: { rows: lines.map((line, index) => [line, index]) } }),
  eml: (lines, number) => eml({ from: `Sender ${number} <s${number}@example.com>`, body: lines.join('\n') }),
};

async function makeCorpus(workspace, size) {
  const sentence = sentenceMaker();
  const formats = Object.keys(writers);
  for (let number = 0; number < size; number++) {
    const format = formats[number % formats.length];
    const lines = Array.from({ length: 40 }, sentence);
    if (number >= size - formats.length) lines[7] = 'The needle is here.';
    mkdirSync(join(workspace, `folder${number % 20}`), { recursive: true });
    writeFileSync(
      join(workspace, `folder${number % 20}`, `file${number}.${format}`),
      await writers[format](lines, number),
    );
  }
}

export default async function measure(scratch) {
  const sizes = [few * 10, few];
  for (const size of sizes) await makeCorpus(join(scratch, `corpus${size}`), size);
  let homes = 0;
  const queries = [];
  const indexing = await interleaved(
    3,
    sizes.map((size, index) => async () => {
      const env = scratchEnv(join(scratch, `home${homes++}`));
      const server = await startServer([entry, 'serve'], { cwd: join(scratch, `corpus${size}`), env });
      const search = () => server.call('search_docs', { query: 'needle' });
      let reply = '';
      const elapsed = await timed(async () => {
        do reply = await search();
        while (reply.includes('still being built'));
      });
      assert.equal(reply.match(/The needle is here/g).length, 5);
      assert.doesNotMatch(reply, /Not indexed/);
      [queries[index]] = await interleaved(21, [() => timed(search)]);
      await server.stop();
      return elapsed;
    }),
  );
  const against = `${few} documents`;
  return [
    { name: `index ${sizes[0]} documents`, unit: 'ms', ours: indexing[0], against, theirs: indexing[1], atMost: 12 },
    { name: `search_docs in ${sizes[0]} documents`, unit: 'ms', ours: queries[0], against, theirs: queries[1] },
  ];
}
