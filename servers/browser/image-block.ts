import type { ContentBlock, ModelImage } from '../../sdk/authoring.js';

export function imageBlock({ data, mediaType }: ModelImage): ContentBlock {
  return { type: 'image', data: Buffer.from(data).toString('base64'), mimeType: mediaType };
}
