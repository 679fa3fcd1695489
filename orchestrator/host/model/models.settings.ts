import * as z from 'zod';
import { defineSettings } from '../../../sdk/settings.js';

const model = z.string().min(1).optional();

export default defineSettings(
  'models',
  z
    .strictObject({
      default: model.describe('`provider/model` for text'),
      vision: model.describe('`provider/model` that reads images'),
      embedding: model.describe('`provider/model`, or `onnx:FOLDER`, for search by meaning'),
    })
    .prefault({})
    .describe('Which model does what'),
);
