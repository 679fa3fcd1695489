import * as z from 'zod';
import { defineTool, folderPath, prefersModel, read, workspacePath } from '../../sdk/authoring.js';
import { cacheFileOf, queryIndex } from '../common/index/query-index.js';
import { fitLines } from '../common/text/search-report.js';
import { captionImages } from './captions.js';
import { imageFacet, imageWorker } from './image-index.js';
import { formatImage, summarizeImages } from './report.js';
import { bounds, imagesIn, indexedFolder, isWithin, matchImages } from './selection.js';

/** The index, the captions and the embeddings may each use their own time in one call. */
const searchTimeoutMs = 240_000;

const maxResults = z.int().min(1).max(100);

export const searchImages = defineTool({
  name: 'search_images',
  argumentAliases: { q: 'query', limit: 'maxResults' },
  description:
    'Find workspace images by name, folder, format, size ("1920x1080", "portrait"), date, camera and keywords, and by what they show if a vision model is set. Leave query empty to list all within the bounds.',
  input: z.object({
    query: z.string().max(1000).default(''),
    maxResults: maxResults.default(20),
    path: folderPath,
    ...bounds.shape,
  }),
  effects: () => [read('.'), prefersModel],
  timeoutMs: () => searchTimeoutMs,
  async run({ query, maxResults, path, ...limits }, context) {
    const folder = await indexedFolder(context, path);
    return queryIndex(context, imageFacet, async (index) => {
      const candidates = () => imagesIn(index, folder).filter((image) => isWithin(image, limits));
      const notes = query ? await captionImages(context, index, candidates()) : [];
      const { found, notice } = await matchImages(context, candidates(), query, maxResults + 1);
      const page = found.slice(0, maxResults).filter((image) => index.shows(image.path));
      const lines = fitLines(page.map(formatImage), context.outputChars);
      if (found.length > lines.length) notes.unshift('[More images match. Raise maxResults, or narrow the request.]');
      if (lines.length === 0) lines.push('No image matches. describe_folder shows what there is.');
      return [...lines, ...notes, ...(notice ? [`[${notice}]`] : []), ...index.notes()].join('\n');
    });
  },
});

export const findSimilarImages = defineTool({
  name: 'find_similar_images',
  argumentAliases: { limit: 'maxResults' },
  description:
    'Find the workspace images that look most like one image, with a score up to 1. Resized, recompressed and lightly cropped copies come first, usually above 0.9. It compares layout and colour, not subject, and needs no model.',
  input: z.object({ path: workspacePath, maxResults: maxResults.default(12) }),
  effects: ({ path }) => [read('.'), read(path)],
  async run({ path, maxResults }, context) {
    const { fs, workers } = context;
    const bytes = await fs.read(path);
    const { realPath } = fs.locate(path);
    return queryIndex(context, imageFacet, async (index) => {
      const others = imagesIn(index, '.').filter((image) => image.path !== realPath);
      const byFile = new Map(others.map((image) => [image.file, image]));
      const cache = cacheFileOf(context, imageFacet);
      const comparison = { path, bytes, cache, among: [...byFile.keys()], limit: maxResults };
      const lines = (await workers.run(imageWorker, 'findSimilar', comparison)).flatMap(({ file, score }) => {
        const image = byFile.get(file);
        return image && index.shows(image.path) ? [`${score.toFixed(2)} ${formatImage(image)}`] : [];
      });
      if (lines.length === 0) lines.push('The workspace holds no other image to compare it with.');
      return [...fitLines(lines, context.outputChars), ...index.notes()].join('\n');
    });
  },
});

export const describeFolder = defineTool({
  name: 'describe_folder',
  description:
    'Summarize the images in a workspace folder and below it, before reviewing or reorganizing them: count, formats, dimensions, dates, subfolders, identical files and samples. To find particular ones, use search_images.',
  input: z.object({ path: folderPath }),
  effects: () => [read('.')],
  async run({ path }, context) {
    const folder = await indexedFolder(context, path);
    return queryIndex(context, imageFacet, (index) => {
      const images = imagesIn(index, folder).filter((image) => index.shows(image.path));
      const lines =
        images.length > 0
          ? summarizeImages(folder, images)
          : [`No images in ${folder === '.' ? 'the workspace' : folder}.`];
      return [...lines, ...index.notes()].join('\n');
    });
  },
});
