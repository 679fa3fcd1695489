import { join } from 'node:path';
import { writeWithFolders } from './scratch.js';

const [float32, int64] = [1, 7];

const varint = (value) => (value < 128 ? [value] : [(value & 127) | 128, ...varint(value >>> 7)]);

/** A protocol buffer from `[field number, value]` pairs, where a value is a number, a text or bytes. */
function message(...fields) {
  const encode = ([number, value]) => {
    if (typeof value === 'number') return Buffer.from([...varint(number << 3), ...varint(value)]);
    const bytes = Buffer.from(value);
    return Buffer.concat([Buffer.from([...varint((number << 3) | 2), ...varint(bytes.length)]), bytes]);
  };
  return Buffer.concat(fields.map(encode));
}

function valueInfo(name, type, dimensions) {
  const shape = message(...dimensions.map((dimension) => [1, message([2, dimension])]));
  return message([1, name], [2, message([1, message([1, type], [2, shape])])]);
}

/**
 * Writes the folder of an embedding model with BERT's inputs and output. Its graph is one table look-up, in which
 * the words of one entry of `topics` have the same vector. The field numbers are those of onnx.proto.
 */
export function writeOnnxModel(folder, topics) {
  const tokens = ['[UNK]', '[CLS]', '[SEP]', ...topics.flat()];
  const width = topics.length + 1;
  const table = Float32Array.from(
    tokens.flatMap((token) => [...topics.map((topic) => Number(topic.includes(token))), token === '[CLS]' ? 0.1 : 0]),
  );
  const graph = message(
    [1, message([1, 'table'], [1, 'input_ids'], [2, 'last_hidden_state'], [4, 'Gather'])],
    [2, 'tiny'],
    [5, message([1, tokens.length], [1, width], [2, float32], [8, 'table'], [9, table.buffer])],
    ...['input_ids', 'attention_mask', 'token_type_ids'].map((name) => [
      11,
      valueInfo(name, int64, ['batch', 'length']),
    ]),
    [12, valueInfo('last_hidden_state', float32, ['batch', 'length', 'width'])],
  );
  writeWithFolders(join(folder, 'onnx', 'model.onnx'), message([1, 8], [7, graph], [8, message([2, 13])]));

  const vocab = Object.fromEntries(tokens.map((token, id) => [token, id]));
  const tokenizer = {
    added_tokens: [],
    normalizer: { type: 'BertNormalizer', lowercase: true },
    pre_tokenizer: { type: 'BertPreTokenizer' },
    post_processor: { type: 'BertProcessing', cls: ['[CLS]', 1], sep: ['[SEP]', 2] },
    decoder: null,
    model: { type: 'WordPiece', unk_token: '[UNK]', continuing_subword_prefix: '##', vocab },
  };
  writeWithFolders(join(folder, 'tokenizer.json'), JSON.stringify(tokenizer));
}

/** Writes the folder of a NeMo CTC speech model that hears one word in any sound, once for each piece that it is given. */
export function writeSpeechModel(folder, word) {
  const floats = (name, dimensions, values) =>
    message(...dimensions.map((size) => [1, size]), [2, float32], [8, name], [9, Float32Array.from(values).buffer]);
  const axes = message([1, 'perm'], [8, 0], [8, 2], [8, 1], [20, 7]);
  const graph = message(
    [1, message([1, 'audio_signal'], [2, 'frames'], [4, 'Transpose'], [5, axes])],
    [1, message([1, 'frames'], [1, 'weights'], [2, 'zeros'], [4, 'MatMul'])],
    [1, message([1, 'zeros'], [1, 'bias'], [2, 'logprobs'], [4, 'Add'])],
    [2, 'tiny'],
    [5, floats('weights', [80, 2], Array(160).fill(0))],
    [5, floats('bias', [2], [0, -9])],
    [11, valueInfo('audio_signal', float32, ['batch', 'features', 'time'])],
    [11, valueInfo('length', int64, ['batch'])],
    [12, valueInfo('logprobs', float32, ['batch', 'time', 'tokens'])],
  );
  const facts = {
    vocab_size: '2',
    subsampling_factor: '1',
    normalize_type: 'per_feature',
    model_type: 'EncDecCTCModelBPE',
  };
  const metadata = Object.entries(facts).map(([key, value]) => [14, message([1, key], [2, value])]);
  writeWithFolders(join(folder, 'model.onnx'), message([1, 8], [7, graph], [8, message([2, 13])], ...metadata));
  writeWithFolders(join(folder, 'tokens.txt'), `▁${word} 0\n<blk> 1\n`);
}
