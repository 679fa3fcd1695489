import * as z from 'zod';
import { defineTool } from '../../../sdk/authoring.js';
import { loosePathEffects, loosePathFields, readLoosePath } from '../../common/media/media-input.js';
import { sizeText, viewable, withPicture } from '../../common/pictures/pictures.js';
import { inspectWorker } from '../workers.js';

export const readImageAsBase64 = defineTool({
  name: 'read_image_as_base64',
  description:
    'Look at an image from the workspace or the artifacts. It comes as image content, scaled to at most 1568 pixels a side; give a region to see detail. If you cannot see images, use describe_image.',
  input: z.object({
    ...loosePathFields,
    region: z
      .strictObject({ x: z.int().min(0), y: z.int().min(0), width: z.int().min(1), height: z.int().min(1) })
      .optional()
      .describe("In the original's pixels"),
  }),
  effects: loosePathEffects,
  async run({ region, ...source }, context) {
    const view = await viewable(context, await readLoosePath(source, 'workspace', context), region);
    const shown = region ? `; the region is shown at ${sizeText(view)}` : `, shown at ${sizeText(view)}`;
    const isWhole = !region && sizeText(view) === sizeText(view.original);
    return withPicture(
      `${source.path} is ${sizeText(view.original)}${isWhole ? '' : shown} (${view.mediaType}).`,
      view,
    );
  },
});

export const readImageMetadata = defineTool({
  name: 'read_image_metadata',
  description:
    "An image's format, size, SHA-256, EXIF and embedded text, such as the prompt that generated it. Needs no model. Where it was taken is left out unless includeLocation is true.",
  input: z.object({ ...loosePathFields, includeLocation: z.boolean().default(false) }),
  effects: loosePathEffects,
  async run({ includeLocation, ...source }, context) {
    const file = await readLoosePath(source, 'artifacts', context);
    return context.workers.run(inspectWorker, 'readMetadata', { ...file, includeLocation });
  },
});
