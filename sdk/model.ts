import type { Effect } from './effects.js';

/** A key of the `models` setting. */
export type ModelPurpose = 'default' | 'vision' | 'embedding';

/** The tool calls a model. Which one, and so whether it is local, is judged again at each use. */
export const usesModel: Effect = { kind: 'model', trusted: true };

/** The tool is better with a model, and works where none is set or allowed. */
export const prefersModel: Effect = { ...usesModel, optional: true };

export interface ModelImage {
  readonly data: Uint8Array;
  /** `image/png`, `image/jpeg`, `image/webp` or `image/gif`. */
  readonly mediaType: string;
}

export interface ModelLimits {
  /** The deadline, retries included. The default is two minutes. */
  readonly timeoutMs?: number;
  /** How often a rate limit or a server's error is tried again. The default is 2. */
  readonly retries?: number;
}

export interface Prompt extends ModelLimits {
  readonly prompt: string;
  readonly system?: string;
  readonly images?: readonly ModelImage[];
  /** `provider/model`. The default is `models.vision` where there are images, and else `models.default`. */
  readonly model?: string;
  readonly maxOutputTokens?: number;
}

export interface Completion {
  readonly text: string;
  /** `provider/model`. */
  readonly model: string;
  /** The model stopped at its output limit. */
  readonly isCut: boolean;
  readonly inputTokens?: number;
  readonly outputTokens?: number;
}

export interface ModelIdentity {
  /** As the settings spell it. */
  readonly name: string;
  /** Changes whenever the model behind the name may have, so it can key what the model produced. */
  readonly version: string;
}

/** The configured models. Each use needs the effect `usesModel` or `prefersModel`, and fails with a `ToolError`. */
export interface Models {
  /** Nothing where no such model is set, or the policy keeps this call from it. Broken settings throw. */
  available(purpose: ModelPurpose): ModelIdentity | undefined;
  generate(prompt: Prompt): Promise<Completion>;
  /** A vector for each text, from `models.embedding`. */
  embed(texts: readonly string[], limits?: ModelLimits): Promise<Float32Array[]>;
}
