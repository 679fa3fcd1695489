/** A ComfyUI graph in its API format. An input is a value, or `[node, output number]`. */
export type Graph = Record<string, { class_type: string; inputs: Record<string, unknown> }>;

export interface Measures {
  readonly width: number;
  readonly height: number;
  readonly numFrames: number;
  readonly fps: number;
  readonly steps: number;
}

export interface Clip extends Measures {
  readonly prompt: string;
  readonly negativePrompt: string;
  readonly seed: number;
  /** The first frame's name on the server. */
  readonly inputImage?: string;
  readonly container: 'mp4' | 'webm';
  /** New for each call, so that ComfyUI saves a file even where it has the frames in its cache. */
  readonly filePrefix: string;
}

export interface Workflow {
  readonly defaults: Measures;
  /** Sides are multiples of `pixels`, and a length is one more than a multiple of `frames`. */
  readonly grid: { readonly pixels: number; readonly frames: number };
  readonly inputImage: 'optional' | 'required' | 'unused';
  graph(clip: Clip): Graph;
}

/** The nearest measures that the workflow takes. With a first frame, an open size follows that frame's shape. */
export function measuresFor(
  { defaults, grid }: Workflow,
  wanted: Partial<Measures>,
  shape = defaults.width / defaults.height,
): Measures {
  const onGrid = (length: number): number =>
    Math.max(64, Math.round(Math.min(length, 1920) / grid.pixels) * grid.pixels);
  const width =
    wanted.width ?? (wanted.height ? wanted.height * shape : Math.sqrt(defaults.width * defaults.height * shape));
  const frames = wanted.numFrames ?? defaults.numFrames;
  return {
    width: onGrid(width),
    height: onGrid(wanted.height ?? width / shape),
    numFrames: Math.max(1, Math.round((frames - 1) / grid.frames)) * grid.frames + 1,
    fps: wanted.fps ?? defaults.fps,
    steps: wanted.steps ?? defaults.steps,
  };
}
