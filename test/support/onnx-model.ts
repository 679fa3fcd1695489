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
