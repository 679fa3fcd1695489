import * as z from 'zod';
import { defineSettings } from '../../sdk/authoring.js';
import { serverFields } from '../common/media/server-settings.js';

const file = (fallback: string, folder: string): z.ZodDefault<z.ZodString> =>
  z.string().min(1).default(fallback).describe(`In ComfyUI's models/${folder}`);

const node = z.object(
  { class_type: z.string(), inputs: z.record(z.string(), z.unknown()) },
  "expected a node with class_type and inputs, as ComfyUI's Export (API) writes it",
);

const videos = z.strictObject({
  baseUrl: serverFields.baseUrl.describe("ComfyUI's address, usually http://127.0.0.1:8188"),
  apiKey: serverFields.apiKey.describe('A bearer token, where a proxy in front of ComfyUI wants one'),
  model: z.string().min(1).default('ltx').describe('`ltx`, `wan` or one of `workflows`, where a call names none'),
  ltx: z
    .strictObject({
      checkpoint: file('ltx-video-2b-v0.9.5.safetensors', 'checkpoints'),
      textEncoder: file('t5xxl_fp16.safetensors', 'text_encoders'),
    })
    .prefault({}),
  wan: z
    .strictObject({
      diffusionModel: file('wan2.2_ti2v_5B_fp16.safetensors', 'diffusion_models'),
      textEncoder: file('umt5_xxl_fp8_e4m3fn_scaled.safetensors', 'text_encoders'),
      vae: file('wan2.2_vae.safetensors', 'vae'),
    })
    .prefault({}),
  workflows: z
    .record(z.string(), z.record(z.string(), node))
    .default({})
    .describe("Your own workflows by name, in ComfyUI's API format"),
  timeoutMinutes: z
    .int()
    .min(1)
    .max(240)
    .default(60)
    .describe('How long a clip may take, its wait in the queue included'),
});

export type VideoSettings = z.output<typeof videos>;

export default defineSettings('videos', videos.prefault({}));
