import { randomInt } from 'node:crypto';
import * as z from 'zod';
import { type Context, didYouMean, ToolError } from '../../../sdk/authoring.js';
import { decodeBase64 } from '../../common/media/media-input.js';
import { type Dialect, ModelServer } from '../../common/media/model-server.js';
import type { ServerAddress } from '../../common/media/server-settings.js';
import type { Size } from '../../common/pictures/pictures.js';
import { type Delivery, generationMs, type Order } from './order.js';

const dialect: Dialect = {
  notFoundFix: 'The address has no path, and the web UI must be started with --api.',
  authorization: (login) =>
    login.includes(':') ? `Basic ${Buffer.from(login).toString('base64')}` : `Bearer ${login}`,
};

const answer = z.object({ images: z.array(z.string()).nullable() });
const checkpoints = z.array(z.object({ title: z.string(), model_name: z.string() }));

/** An edit of a photograph is made at no more than this a side, unless a size is asked for. */
const longestEditSide = 1024;

export async function generateWithAutomatic1111(
  order: Order,
  address: ServerAddress,
  context: Context,
): Promise<Delivery> {
  const { prompt, negativePrompt, model, steps, strength, inputs } = order;
  const [input] = inputs;
  if (inputs.length > 1)
    throw new ToolError('An automatic1111 server edits one image at a time. Give one of inputImages.', 'invalid');
  const server = new ModelServer(context, address, dialect);
  const seed = order.seed === undefined || order.seed < 0 ? randomInt(2 ** 32) : order.seed;
  const json = {
    prompt,
    negative_prompt: negativePrompt,
    steps,
    seed,
    ...sizeFor(order),
    ...(model && { override_settings: { sd_model_checkpoint: await checkpointNamed(model, server) } }),
    ...(input && { init_images: [Buffer.from(input.data).toString('base64')], denoising_strength: strength }),
  };
  const { images } = await server.json(`/sdapi/v1/${input ? 'img2img' : 'txt2img'}`, answer, {
    json,
    timeoutMs: generationMs,
  });
  if (!images?.[0]) throw new ToolError(`${address.baseUrl} returned no image.`);
  return { bytes: decodeBase64(images[0]), notes: [`Seed: ${seed}.`] };
}

/** The server would pass over an unknown name, and draw with the model that is loaded. */
async function checkpointNamed(name: string, server: ModelServer): Promise<string> {
  const known = await server.json('/sdapi/v1/sd-models', checkpoints);
  const found = known.find(({ title, model_name }) =>
    [title, model_name, title.replace(/ \[\w+\]$/, '')].includes(name),
  );
  if (found) return found.title;
  const names = known.map(({ model_name }) => model_name);
  throw new ToolError(
    `The server has no model ${name}.${didYouMean(name, names) || ` It has: ${names.join(', ') || 'none'}.`}`,
    'not-found',
  );
}

/** In multiples of 8. An edit keeps its image's shape, where the server would make it a square. */
function sizeFor({ width, height, inputs: [input] }: Order): Size | undefined {
  const shape = input ? input.width / input.height : 1;
  const natural = input && input.width * Math.min(1, longestEditSide / Math.max(input.width, input.height));
  const across = width ?? (height ? height * shape : natural);
  const rounded = (length: number): number => Math.max(8, Math.round(length / 8) * 8);
  return across ? { width: rounded(across), height: rounded(height ?? across / shape) } : undefined;
}
