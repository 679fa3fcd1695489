import * as z from 'zod';
import { type Context, ToolError } from '../../../sdk/authoring.js';
import { decodeBase64 } from '../../common/media/media-input.js';
import { ModelServer, openAiDialect, upload } from '../../common/media/model-server.js';
import type { ServerAddress } from '../../common/media/server-settings.js';
import { type Size, sizeText } from '../../common/pictures/pictures.js';
import { type Delivery, generationMs, type Order } from './order.js';

export const defaultOpenAiModel = 'gpt-image-2';
const leastPixels = 655_360;

/** Models that take only certain sizes. */
const fixedSizes: readonly (readonly [model: RegExp, sizes: readonly (readonly [number, number])[]])[] = [
  [
    /^(gpt-image-1|chatgpt-image)/,
    [
      [1024, 1024],
      [1536, 1024],
      [1024, 1536],
    ],
  ],
  [
    /^dall-e-3/,
    [
      [1024, 1024],
      [1792, 1024],
      [1024, 1792],
    ],
  ],
  [
    /^dall-e-2/,
    [
      [1024, 1024],
      [512, 512],
      [256, 256],
    ],
  ],
];

const answer = z.object({
  data: z
    .array(
      z.object({ b64_json: z.string().nullish(), url: z.string().nullish(), revised_prompt: z.string().nullish() }),
    )
    .nullable(),
});

export async function generateWithOpenAi(order: Order, address: ServerAddress, context: Context): Promise<Delivery> {
  const { model, inputs, negativePrompt } = order;
  const size = sizeFor(order);
  const fields = {
    model,
    prompt: negativePrompt ? `${order.prompt}\n\nAvoid: ${negativePrompt}` : order.prompt,
    size: size && sizeText(size),
    // GPT image models always answer in base64, and refuse this field.
    response_format: /gpt-image/.test(model ?? '') ? undefined : 'b64_json',
  };
  const server = new ModelServer(context, address, openAiDialect);
  const { data } =
    inputs.length > 0
      ? await server.json('/images/edits', answer, { form: editForm(fields, order), timeoutMs: generationMs })
      : await server.json('/images/generations', answer, { json: fields, timeoutMs: generationMs });

  const { b64_json: encoded, url, revised_prompt: revised } = data?.[0] ?? {};
  if (!encoded) throw new ToolError(`${address.baseUrl} returned no image${url ? `, only the address ${url}` : ''}.`);
  const unused = (['steps', 'seed', 'strength'] as const).filter((name) => order[name] !== undefined);
  const notes = [
    ...(unused.length > 0 ? [`This API takes no ${unused.join(' or ')}.`] : []),
    ...(revised ? [`The service rewrote the prompt as: ${revised}`] : []),
  ];
  return { bytes: decodeBase64(encoded), notes };
}

function editForm(fields: Record<string, string | undefined>, { inputs }: Order): FormData {
  const form = new FormData();
  for (const [name, value] of Object.entries(fields)) if (value) form.set(name, value);
  for (const [index, { data, mediaType }] of inputs.entries())
    form.append(inputs.length > 1 ? 'image[]' : 'image', upload(data, `image-${index + 1}.png`, mediaType));
  return form;
}

/** The size nearest to the wanted one that the model takes: first in shape, then in width. */
function sizeFor({ model = '', ...wanted }: Order): Size | undefined {
  const width = wanted.width ?? wanted.height;
  const height = wanted.height ?? wanted.width;
  if (!width || !height) return undefined;
  const distance = ([across, down]: readonly [number, number]): number =>
    Math.abs(Math.log(across / down / (width / height))) * 100 + Math.abs(Math.log(across / width));
  const [nearest] =
    fixedSizes.find(([name]) => name.test(model))?.[1].toSorted((left, right) => distance(left) - distance(right)) ??
    [];
  if (nearest) return { width: nearest[0], height: nearest[1] };
  if (!model.startsWith('gpt-image')) return { width, height };
  // Later GPT image models take multiples of 16, from a least number of pixels up.
  const scale = Math.max(1, Math.sqrt(leastPixels / (width * height)));
  return { width: Math.ceil((width * scale) / 16) * 16, height: Math.ceil((height * scale) / 16) * 16 };
}
