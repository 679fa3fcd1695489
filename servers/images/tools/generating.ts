import * as z from 'zod';
import { type Context, defineTool, ToolError, usesModel, workspacePath } from '../../../sdk/authoring.js';
import { hashMedia, mediaArgument, mediaEffects, nameOfMedia, readMedia } from '../../common/media/media-input.js';
import { freshName, planSaveAs, saveResult, savingEffects } from '../../common/media/saving.js';
import { type ServerAddress, serverAddress, serverEffects } from '../../common/media/server-settings.js';
import {
  type Picture,
  type PictureFormat,
  pictureWorker,
  sizeText,
  viewable,
  withPicture,
} from '../../common/pictures/pictures.js';
import { generateWithAutomatic1111 } from '../generation/automatic1111.js';
import { defaultOpenAiModel, generateWithOpenAi } from '../generation/openai.js';
import { generationMs } from '../generation/order.js';
import imageSettings from '../images.settings.js';

const setting = 'images.generator';
const fix =
  'In settings.json, set it to {"type": "openai"} or {"type": "automatic1111", "baseUrl": "http://127.0.0.1:7860"}.';

const side = z.int().min(64).max(2048).optional();

export const generateImage = defineTool({
  name: 'generate_image',
  description:
    'Generate a picture from a prompt with the configured image model, or edit inputImages. The size is the nearest that the model takes. Shows it, and saves it under artifacts/generated/. For charts, diagrams and exact text, use render_image.',
  input: z.object({
    prompt: z.string().trim().min(1).max(32_000),
    negativePrompt: z.string().max(4000).optional(),
    model: z.string().min(1).max(300).optional(),
    width: side,
    height: side,
    steps: z.int().min(1).max(100).optional(),
    seed: z.int().optional(),
    inputImages: z.array(mediaArgument).max(16).default([]),
    strength: z.number().min(0).max(1).optional().describe('How far an edit may depart from its input'),
    saveAs: workspacePath
      .regex(/\.(png|jpe?g|webp)$/i, 'expected a .png, .jpg or .webp file')
      .optional()
      .describe('Also write this workspace png, jpg or webp'),
  }),
  needs: [{ kind: 'setting', anyOf: [setting], fix }],
  mayAlso: ['send', 'write'],
  effects: ({ inputImages, saveAs }) => [usesModel, ...savingEffects(saveAs), ...inputImages.flatMap(mediaEffects)],
  timeoutMs: () => generationMs + 60_000,
  async plan({ prompt, negativePrompt, model, inputImages, saveAs }, context) {
    const generator = generatorOf(context, model);
    const lines = [
      `Generate an image at ${generator.address.baseUrl}, with ${generator.model ?? 'its own model'}:`,
      prompt,
      ...(negativePrompt ? [`Avoid: ${negativePrompt}`] : []),
      ...inputImages.map((media) => `Upload: ${nameOfMedia(media)}`),
      ...(await planSaveAs(saveAs, context)),
    ];
    return {
      preview: lines.join('\n'),
      effects: serverEffects(generator.address),
      inputs: await hashMedia(inputImages, context),
    };
  },
  async run({ inputImages, saveAs, ...order }, context) {
    const { workers } = context;
    const { address, model } = generatorOf(context, order.model);
    const inputs: Picture[] = [];
    for (const media of inputImages)
      inputs.push(await workers.run(pictureWorker, 'convert', { ...(await readMedia(media, context)), format: 'png' }));

    context.progress(`Generating at ${address.baseUrl}`);
    const generate = address.type === 'automatic1111' ? generateWithAutomatic1111 : generateWithOpenAi;
    const { bytes, notes } = await generate({ ...order, model, inputs }, address, context);
    const file = { name: "The server's image", bytes };
    const format = formatOf(saveAs);
    const picture = await workers.run(pictureWorker, 'convert', { ...file, format, keepsOriginal: true });
    const saved = await saveResult(context, `generated/${freshName(order.prompt)}.${format}`, picture.data, saveAs);
    return withPicture(
      [`Generated ${sizeText(picture)}. ${saved}`, ...notes].join('\n'),
      await viewable(context, file),
    );
  },
});

function generatorOf({ settings }: Context, model: string | undefined): { address: ServerAddress; model?: string } {
  const { generator } = settings.section(imageSettings);
  if (!generator) throw new ToolError(`${setting} is not set. ${fix}`);
  const fallback = generator.type === 'openai' ? defaultOpenAiModel : undefined;
  return { address: serverAddress(setting, generator, settings), model: model ?? generator.model ?? fallback };
}

function formatOf(saveAs = ''): PictureFormat {
  if (/\.jpe?g$/i.test(saveAs)) return 'jpeg';
  return /\.webp$/i.test(saveAs) ? 'webp' : 'png';
}
