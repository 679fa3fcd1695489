import { randomInt } from 'node:crypto';
import * as z from 'zod';
import { type Context, defineTool, ToolError, usesModel, workspacePath } from '../../sdk/authoring.js';
import {
  hashMedia,
  type Media,
  mediaArgument,
  mediaEffects,
  nameOfMedia,
  readMedia,
} from '../common/media/media-input.js';
import { freshName, planSaveAs, saveResult, savingEffects } from '../common/media/saving.js';
import { type ServerAddress, serverAddress, serverEffects } from '../common/media/server-settings.js';
import { pictureWorker, sizeText } from '../common/pictures/pictures.js';
import { ComfyUi } from './comfyui.js';
import videoSettings from './videos.settings.js';
import { type Clip, measuresFor, type Workflow } from './workflow.js';
import { workflowNamed } from './workflows.js';

const side = z.int().min(64).max(1920).optional();

export const generateVideo = defineTool({
  name: 'generate_video',
  description:
    'Generate a short clip from a detailed prompt, or from inputImage as its first frame, with LTX or WAN in ComfyUI. It takes minutes, so it becomes a job for job_wait. Size and length are the nearest that the model takes. Saved under artifacts/generated/.',
  input: z.object({
    prompt: z.string().trim().min(1).max(10_000),
    negativePrompt: z.string().max(4000).default('blurry, distorted, low quality, watermark'),
    model: z.string().min(1).max(200).optional().describe('ltx, wan, or a workflow from the settings'),
    width: side,
    height: side,
    numFrames: z.int().min(1).max(513).optional(),
    fps: z.int().min(1).max(60).optional(),
    steps: z.int().min(1).max(100).optional(),
    seed: z.int().optional(),
    inputImage: mediaArgument.optional(),
    saveAs: workspacePath
      .regex(/\.(mp4|webm)$/i, 'expected an .mp4 or .webm file')
      .optional()
      .describe('Also write this workspace mp4 or webm'),
  }),
  needs: [
    {
      kind: 'setting',
      anyOf: ['videos.baseUrl'],
      fix: "Set it in settings.json to ComfyUI's address, usually http://127.0.0.1:8188.",
    },
  ],
  mayAlso: ['send', 'write'],
  effects: ({ inputImage, saveAs }) => [
    usesModel,
    ...savingEffects(saveAs),
    ...(inputImage ? mediaEffects(inputImage) : []),
  ],
  // The deadline that counts is the setting's, which is at most four hours.
  timeoutMs: () => 250 * 60_000,
  async plan(args, context) {
    const { address, model } = setUp(args, context);
    const images = args.inputImage ? [args.inputImage] : [];
    const lines = [
      `Generate a video at ${address.baseUrl}, with ${model}:`,
      args.prompt,
      `Avoid: ${args.negativePrompt}`,
      ...images.map((media) => `Upload: ${nameOfMedia(media)}`),
      ...(await planSaveAs(args.saveAs, context)),
    ];
    return { preview: lines.join('\n'), effects: serverEffects(address), inputs: await hashMedia(images, context) };
  },
  async run(args, context) {
    const { prompt, negativePrompt, inputImage, saveAs } = args;
    const { address, workflow, timeoutMinutes } = setUp(args, context);
    const comfy = new ComfyUi(context, address);
    const firstFrame =
      inputImage &&
      (await context.workers.run(pictureWorker, 'convert', {
        ...(await readMedia(inputImage, context)),
        format: 'png',
      }));
    const clip: Clip = {
      ...measuresFor(workflow, args, firstFrame && firstFrame.width / firstFrame.height),
      prompt,
      negativePrompt,
      seed: args.seed === undefined || args.seed < 0 ? randomInt(2 ** 32) : args.seed,
      inputImage: firstFrame && (await comfy.uploadImage(firstFrame)),
      container: /\.webm$/i.test(saveAs ?? '') ? 'webm' : 'mp4',
      filePrefix: `gezel/${freshName('clip')}`,
    };
    const { bytes, container } = await comfy.run(workflow.graph(clip), timeoutMinutes);

    const fitsName = container === clip.container;
    const saved = await saveResult(
      context,
      `generated/${freshName(prompt)}.${container}`,
      bytes,
      fitsName ? saveAs : undefined,
    );
    if (saveAs && !fitsName)
      throw new ToolError(`The workflow saves ${container}, so ${saveAs} was not written. ${saved}`);
    return `${saved}\nAsked of the model: ${sizeText(clip)}, ${clip.numFrames} frames at ${clip.fps} fps, seed ${clip.seed}.`;
  },
});

interface SetUp {
  readonly address: ServerAddress;
  readonly model: string;
  readonly workflow: Workflow;
  readonly timeoutMinutes: number;
}

function setUp(args: { model?: string; inputImage?: Media }, { settings }: Context): SetUp {
  const videos = settings.section(videoSettings);
  const model = args.model ?? videos.model;
  const workflow = workflowNamed(model, videos);
  if (workflow.inputImage === (args.inputImage ? 'unused' : 'required'))
    throw new ToolError(`The workflow ${model} ${args.inputImage ? 'takes no' : 'needs an'} inputImage.`, 'invalid');
  return {
    address: serverAddress('videos', { ...videos, type: 'ComfyUI' }, settings),
    model,
    workflow,
    timeoutMinutes: videos.timeoutMinutes,
  };
}
