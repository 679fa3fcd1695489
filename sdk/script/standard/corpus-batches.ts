import { byteLength } from '../checks/workspace.js';
import { gezel } from '../gezel.js';
import { defineAction } from './define.js';
import { required, text } from './inputs.js';

export const publishCorpusBatches = defineAction(
  {
    description: "Copy the batches in a corpus's manifest into an artifact that a craftbook can spawn tasks over.",
    inputs: {
      corpusDir: text('The folder of artifacts that holds the manifest, at any depth.', required),
      outFile: text('The artifact to write.', required),
      manifestSuffix: text("How the manifest's name ends.", { default: '-files.json' }),
      itemsField: text('Its list of batches, each with paths.', { default: 'batches' }),
      totalField: text('Its count of paths, which the batches have to add up to.', { default: 'totalFiles' }),
    },
    requires: ['artifacts.read', 'artifacts.write'],
  },
  async ({ corpusDir, outFile, manifestSuffix, itemsField, totalField }) => {
    const entries = await gezel.artifacts.list(corpusDir, { recursive: true });
    const files = entries.filter(({ isDirectory }) => !isDirectory).map(({ path }) => path);
    const [manifest, ...others] = files.filter((path) => path.endsWith(manifestSuffix) && path !== outFile);
    if (manifest === undefined || others.length > 0)
      throw new Error(`${corpusDir} has to hold exactly one file whose name ends in ${manifestSuffix}.`);

    const { [itemsField]: items, [totalField]: total } = JSON.parse(await gezel.artifacts.read(manifest));
    if (!Array.isArray(items) || !items.every((item) => Array.isArray(item?.paths)))
      throw new Error(`In ${manifest}, ${itemsField} has to be a list of batches, each with a list of paths.`);
    const paths = new Set(items.flatMap((item) => item.paths)).size;
    if (typeof total === 'number' && total !== paths)
      throw new Error(`The batches in ${manifest} hold ${paths} paths, but its ${totalField} is ${total}.`);

    const batches = items.map((item, index) => ({ batchNumber: index + 1, ...item }));
    const content = `${JSON.stringify(batches, null, 2)}\n`;
    await gezel.artifacts.write(outFile, content);
    const records = files.filter((path) => path !== manifest && path !== outFile).length;
    return { ok: true, manifest, outFile, batches: batches.length, paths, records, bytes: byteLength(content) };
  },
);
