import { ToolError } from '../../sdk/authoring.js';
import type { VideoSettings } from './videos.settings.js';
import type { Clip, Graph, Measures, Workflow } from './workflow.js';

const ltxMeasures: Measures = { width: 768, height: 512, numFrames: 97, fps: 24, steps: 30 };

const node = (type: string, inputs: Record<string, unknown>): Graph[string] => ({ class_type: type, inputs });

export function workflowNamed(name: string, settings: VideoSettings): Workflow {
  const own = Object.hasOwn(settings.workflows, name) ? settings.workflows[name] : undefined;
  if (own) return ownWorkflow(name, own);
  if (name.toLowerCase() === 'ltx') return ltx(settings.ltx);
  if (name.toLowerCase() === 'wan') return wan(settings.wan);
  const names = new Set(['ltx', 'wan', ...Object.keys(settings.workflows)]);
  throw new ToolError(`There is no video model ${name}. Use one of: ${[...names].join(', ')}.`, 'invalid');
}

/** LTX-Video 0.9. */
function ltx(files: VideoSettings['ltx']): Workflow {
  const graph = (clip: Clip): Graph => {
    const { inputImage, steps, seed, fps } = clip;
    const texts = { positive: ['positive', 0], negative: ['negative', 0] };
    const vae = ['checkpoint', 2];
    const latent = ['latent', inputImage ? 2 : 0];
    const start: Graph = inputImage
      ? {
          still: node('LTXVPreprocess', { image: ['image', 0], img_compression: 40 }),
          latent: node('LTXVImgToVideo', { ...texts, ...latentSize(clip), vae, image: ['still', 0], strength: 1 }),
        }
      : { latent: node('EmptyLTXVLatentVideo', latentSize(clip)) };
    const guidance = inputImage ? { positive: ['latent', 0], negative: ['latent', 1] } : texts;
    return {
      checkpoint: node('CheckpointLoaderSimple', { ckpt_name: files.checkpoint }),
      ...inputNodes(clip, files.textEncoder, 'ltxv'),
      ...start,
      guidance: node('LTXVConditioning', { ...guidance, frame_rate: fps }),
      schedule: node('LTXVScheduler', {
        steps,
        max_shift: 2.05,
        base_shift: 0.95,
        stretch: true,
        terminal: 0.1,
        latent,
      }),
      method: node('KSamplerSelect', { sampler_name: 'euler' }),
      sampler: node('SamplerCustom', {
        model: ['checkpoint', 0],
        add_noise: true,
        noise_seed: seed,
        cfg: 3,
        positive: ['guidance', 0],
        negative: ['guidance', 1],
        sampler: ['method', 0],
        sigmas: ['schedule', 0],
        latent_image: latent,
      }),
      ...outputNodes(clip, vae),
    };
  };
  return { defaults: ltxMeasures, grid: { pixels: 32, frames: 8 }, inputImage: 'optional', graph };
}

/** WAN 2.2 with 5 billion parameters, the one that starts from either text or an image. */
function wan(files: VideoSettings['wan']): Workflow {
  const vae = ['vae', 0];
  const graph = (clip: Clip): Graph => ({
    model: node('UNETLoader', { unet_name: files.diffusionModel, weight_dtype: 'default' }),
    vae: node('VAELoader', { vae_name: files.vae }),
    ...inputNodes(clip, files.textEncoder, 'wan'),
    latent: node('Wan22ImageToVideoLatent', { ...latentSize(clip), vae, start_image: clip.inputImage && ['image', 0] }),
    shifted: node('ModelSamplingSD3', { model: ['model', 0], shift: 8 }),
    sampler: node('KSampler', {
      model: ['shifted', 0],
      seed: clip.seed,
      steps: clip.steps,
      cfg: 5,
      sampler_name: 'uni_pc',
      scheduler: 'simple',
      positive: ['positive', 0],
      negative: ['negative', 0],
      latent_image: ['latent', 0],
      denoise: 1,
    }),
    ...outputNodes(clip, vae),
  });
  const defaults = { width: 1280, height: 704, numFrames: 49, fps: 24, steps: 30 };
  return { defaults, grid: { pixels: 32, frames: 4 }, inputImage: 'optional', graph };
}

function latentSize({ width, height, numFrames }: Clip): Record<string, number> {
  return { width, height, length: numFrames, batch_size: 1 };
}

function inputNodes({ prompt, negativePrompt, inputImage }: Clip, textEncoder: string, type: string): Graph {
  return {
    encoder: node('CLIPLoader', { clip_name: textEncoder, type }),
    positive: node('CLIPTextEncode', { clip: ['encoder', 0], text: prompt }),
    negative: node('CLIPTextEncode', { clip: ['encoder', 0], text: negativePrompt }),
    ...(inputImage && { image: node('LoadImage', { image: inputImage }) }),
  };
}

function outputNodes({ container, fps, filePrefix }: Clip, vae: unknown): Graph {
  const frames = node('VAEDecode', { samples: ['sampler', 0], vae });
  const images = ['frames', 0];
  if (container === 'webm')
    return { frames, save: node('SaveWEBM', { images, fps, filename_prefix: filePrefix, codec: 'vp9', crf: 28 }) };
  return {
    frames,
    video: node('CreateVideo', { images, fps }),
    save: node('SaveVideo', { video: ['video', 0], filename_prefix: filePrefix, format: 'mp4', codec: 'h264' }),
  };
}

const placeholder = /\{\{(prompt|negativePrompt|width|height|numFrames|fps|steps|seed|inputImage)\}\}/g;

/** An input that is one placeholder takes the value with its type. What is filled in is never searched again. */
function ownWorkflow(name: string, template: Graph): Workflow {
  const source = JSON.stringify(template);
  if (!source.includes('{{prompt}}'))
    throw new ToolError(`videos.workflows.${name} has no {{prompt}}. Put it where the prompt's text goes.`, 'invalid');
  const graph = (clip: Clip): Graph =>
    JSON.parse(source, (key, value: unknown) => {
      if (typeof value !== 'string') return value;
      if (key === 'filename_prefix') return clip.filePrefix;
      const values = new Map(Object.entries(clip).map(([field, given]) => [`{{${field}}}`, given]));
      return values.get(value) ?? value.replace(placeholder, (found) => String(values.get(found)));
    });
  const inputImage = source.includes('{{inputImage}}') ? 'required' : 'unused';
  return { defaults: ltxMeasures, grid: { pixels: 1, frames: 1 }, inputImage, graph };
}
