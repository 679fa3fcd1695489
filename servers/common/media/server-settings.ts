import * as z from 'zod';
import { type Configuration, type Effect, hostOf, httpEffect, ToolError } from '../../../sdk/authoring.js';
import { baseUrlSetting } from '../services/service.js';

const openAiUrl = 'https://api.openai.com/v1';

/** The settings that every server of image, video or speech models has. */
export const serverFields = {
  baseUrl: baseUrlSetting(
    "The server's address. That of `openai-compatible` usually ends in /v1, and `openai` defaults to its own",
  ),
  apiKey: z
    .string()
    .optional()
    .describe('Usually `${secret:NAME}`. `openai` defaults to the secret OPENAI_API_KEY, and local servers need none'),
};

export interface ServerSettings {
  readonly type: string;
  readonly baseUrl?: string;
  readonly apiKey?: string;
}

export interface ServerAddress extends ServerSettings {
  /** Its key in `settings.json`, for messages. */
  readonly setting: string;
  /** Without a final slash. */
  readonly baseUrl: string;
}

export function serverAddress(setting: string, server: ServerSettings, settings: Configuration): ServerAddress {
  const isOpenAi = server.type === 'openai';
  const baseUrl = server.baseUrl ?? (isOpenAi ? openAiUrl : undefined);
  if (!baseUrl)
    throw new ToolError(
      `Set ${setting}.baseUrl in settings.json to the address of the ${server.type} server.`,
      'invalid',
    );
  const apiKey = server.apiKey ?? (isOpenAi ? settings.secret('OPENAI_API_KEY') : undefined);
  if (isOpenAi && !apiKey)
    throw new ToolError(`OpenAI needs a key. Run: gezel secret set OPENAI_API_KEY (or set ${setting}.apiKey).`);
  return { type: server.type, setting, apiKey, baseUrl: baseUrl.replace(/\/+$/, '') };
}

/** OpenAI charges, and so may any server on another machine. */
function isOwnServer({ type, baseUrl }: ServerAddress): boolean {
  return type !== 'openai' && /^(localhost|::1|127(\.\d+){3})$/.test(hostOf(new URL(baseUrl)));
}

export function modelEffect(server: ServerAddress): Effect & { kind: 'model' } {
  return { kind: 'model', host: hostOf(new URL(server.baseUrl)), trusted: isOwnServer(server) };
}

/** A call that can cost credits is also `send`, so it asks. */
export function serverEffects(server: ServerAddress): Effect[] {
  return [modelEffect(server), ...(isOwnServer(server) ? [] : [httpEffect('POST', server.baseUrl)])];
}
