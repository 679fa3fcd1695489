import type { EffectKind } from '../sdk/effects.js';
import type { Need } from '../sdk/tool.js';

/** The part of JSON Schema that tool inputs use. */
export interface JsonSchema {
  type?: string | string[];
  description?: string;
  properties?: Record<string, JsonSchema>;
  required?: string[];
  items?: JsonSchema;
  anyOf?: JsonSchema[];
  enum?: unknown[];
  const?: unknown;
  default?: unknown;
  minimum?: number;
  maximum?: number;
  additionalProperties?: boolean | JsonSchema;
  [keyword: string]: unknown;
}

/** All that is known of a tool without loading its code. */
export interface ToolEntry {
  readonly name: string;
  readonly toolset: string;
  readonly description: string;
  readonly aliases: readonly string[];
  readonly inputSchema: JsonSchema;
  readonly effects: readonly EffectKind[];
  readonly needs: readonly Need[];
  readonly annotations: {
    readonly readOnlyHint: boolean;
    readonly openWorldHint: boolean;
  };
}

export interface ToolsetEntry {
  readonly id: string;
  readonly summary: string;
  readonly tools: readonly string[];
  readonly chores?: readonly string[];
  /** Where its code is. */
  readonly source: string;
}

export interface Manifest {
  readonly version: string;
  readonly toolsets: readonly ToolsetEntry[];
  readonly tools: readonly ToolEntry[];
  /** The sections of `settings.json` that toolsets and engines own. */
  readonly settings: readonly { readonly key: string; readonly source: string }[];
}
