import * as z from 'zod';
import { workspacePath } from '../../sdk/authoring.js';
import type { Size } from '../common/pictures/pictures.js';

export const maxSide = 4096;
const maxSourceChars = 2_000_000;

export const side = z.int().min(1).max(maxSide);
export const colour = z.string().min(1).max(64);
const coordinate = z.number().min(-maxSide).max(maxSide);
const source = z.string().min(1).max(maxSourceChars);
const length = z.number().min(1).max(maxSide);

const field = {
  x: coordinate,
  y: coordinate,
  width: length.describe('Any kind but text'),
  height: length,
  opacity: z.number().min(0).max(1),
  spec: z.record(z.string(), z.unknown()).describe('chart: Vega-Lite, with its rows in data.values'),
  dot: source.describe('diagram: Graphviz source'),
  engine: z.enum(['dot', 'neato', 'fdp', 'sfdp', 'circo', 'twopi']).describe('diagram'),
  svg: source.describe('svg: the markup'),
  rotate: z.number().min(-360).max(360).describe('svg: degrees clockwise'),
  html: source.describe('html: the page. Starts a browser, which asks the user'),
  rows: z.array(z.string().max(maxSide)).min(1).max(maxSide).describe('pixels: a character for each pixel'),
  palette: z.record(z.string(), colour).describe('pixels: colours by character. A space or a dot is otherwise clear'),
  scale: side.describe('pixels'),
  artifactPath: workspacePath.describe('image: an artifact'),
  path: workspacePath.describe('image: or a workspace file'),
  fit: z.enum(['contain', 'cover', 'fill']).describe('image'),
  text: z.string().max(10_000).describe('text: plain, with its top at y. It breaks only at line breaks'),
  font: z.string().max(200).describe('text'),
  size: z.number().min(1).max(1024).describe('text: in pixels, by default 24'),
  color: colour.describe('text'),
  weight: z.union([z.int().min(100).max(900), z.string().regex(/^(normal|bold|[1-9]00)$/)]).describe('text'),
  align: z.enum(['left', 'center', 'right']).describe('text: which part of a line is at x'),
};

const position = { x: field.x.default(0), y: field.y.default(0), opacity: field.opacity.optional() };
const box = { ...position, width: field.width.optional(), height: field.height.optional() };

const layerByKind = z.discriminatedUnion('kind', [
  z.strictObject({ kind: z.literal('chart'), spec: field.spec, ...box }),
  z.strictObject({ kind: z.literal('diagram'), dot: field.dot, engine: field.engine.default('dot'), ...box }),
  z.strictObject({ kind: z.literal('svg'), svg: field.svg, rotate: field.rotate.optional(), ...box }),
  z.strictObject({ kind: z.literal('html'), html: field.html, ...box }),
  z.strictObject({
    kind: z.literal('pixels'),
    rows: field.rows,
    palette: field.palette,
    scale: field.scale.default(1),
    ...box,
  }),
  z
    .strictObject({
      kind: z.literal('image'),
      artifactPath: field.artifactPath.optional(),
      path: field.path.optional(),
      fit: field.fit.default('contain'),
      ...box,
    })
    .refine(({ artifactPath, path }) => !artifactPath !== !path, 'either artifactPath or path'),
  z.strictObject({
    kind: z.literal('text'),
    text: field.text,
    font: field.font.default('sans-serif'),
    size: field.size.default(24),
    color: field.color.default('black'),
    weight: field.weight.default('normal'),
    align: field.align.default('left'),
    ...position,
  }),
]);

/** Clients are shown one flat object, since some refuse a schema with `oneOf`. */
export const layerArgument = z
  .strictObject({
    kind: z.enum(layerByKind.options.map(({ shape }) => shape.kind.value)),
    ...z.object(field).partial().shape,
  })
  .transform((layer, check) => {
    const { data, error } = layerByKind.safeParse(layer);
    if (data) return data;
    const faults = error.issues.map((issue) => {
      if (issue.code === 'unrecognized_keys') return `takes no ${issue.keys.join(' or ')}`;
      return `needs ${issue.path.join('.') || issue.message}`;
    });
    check.addIssue(`the kind ${layer.kind} ${faults.join(', and ')}`);
    return z.NEVER;
  });

export type Layer = z.output<typeof layerByKind>;
export type LayerOf<Kind extends Layer['kind']> = Extract<Layer, { kind: Kind }>;

/** What the worker draws: files have been read, and a page has become an image. */
export type LoadedLayer =
  | Exclude<Layer, { kind: 'image' | 'html' }>
  | (LayerOf<'image'> & { readonly name: string; readonly bytes: Uint8Array });

export interface Box {
  readonly x: number;
  readonly y: number;
  readonly width?: number;
  readonly height?: number;
}

/** A side that the layer leaves out reaches to the edge of the canvas. */
export function roomOf(layer: Box, canvas: Size): Size {
  const whole = (length: number): number => Math.min(maxSide, Math.max(1, Math.round(length)));
  return {
    width: whole(layer.width ?? canvas.width - layer.x),
    height: whole(layer.height ?? canvas.height - layer.y),
  };
}
