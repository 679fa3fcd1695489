import { crc32, deflateRawSync } from 'node:zlib';
import { Header } from 'tar';

/** Little-endian numbers, each given as `[bytes, value]`. */
function fields(...pairs) {
  return Buffer.concat(
    pairs.map(([bytes, value]) => {
      const field = Buffer.alloc(bytes);
      field.writeUIntLE(value, 0, bytes);
      return field;
    }),
  );
}

/** The header before a zip entry's data, and its record in the directory. */
export function zipRecords({ name, flags = 0, method = 8, mode = 0o100644, checksum, packed, size }, offset) {
  const rawName = Buffer.from(name);
  const shared = fields(
    [2, 20],
    [2, flags],
    [2, method],
    [2, 0],
    [2, 0x5021],
    [4, checksum],
    [4, packed],
    [4, size],
    [2, rawName.length],
    [2, 0],
  );
  const place = fields([2, 0], [2, 0], [2, 0], [4, mode * 0x10000], [4, offset]);
  return {
    local: Buffer.concat([fields([4, 0x04034b50]), shared, rawName]),
    central: Buffer.concat([fields([4, 0x02014b50], [2, 0x314]), shared, place, rawName]),
  };
}

export function zipDirectory(records, offset) {
  const directory = Buffer.concat(records);
  const end = fields(
    [4, 0x06054b50],
    [4, 0],
    [2, records.length],
    [2, records.length],
    [4, directory.length],
    [4, offset],
    [2, 0],
  );
  return Buffer.concat([directory, end]);
}

/** Takes `{ name, content, link }` and any field of `zipRecords`. Unlike a library, it writes whatever it is told. */
export function zipOf(...entries) {
  const [parts, directory] = [[], []];
  let offset = 0;
  for (const { link, content = link ?? '', ...entry } of entries) {
    const data = deflateRawSync(content);
    const stated = {
      checksum: crc32(content),
      packed: data.length,
      size: Buffer.byteLength(content),
      ...(link && { mode: 0o120777 }),
    };
    const { local, central } = zipRecords({ ...stated, ...entry }, offset);
    parts.push(local, data);
    directory.push(central);
    offset += local.length + data.length;
  }
  return Buffer.concat([...parts, zipDirectory(directory, offset)]);
}

/** Takes `{ name, content, link }` and any field of a tar header. */
export function tarOf(...entries) {
  const blocks = entries.flatMap(({ name, content = '', link, ...others }) => {
    const body = Buffer.from(content);
    const type = link ? 'SymbolicLink' : 'File';
    const header = new Header({
      path: 'x',
      mode: 0o644,
      size: body.length,
      type,
      linkpath: link,
      mtime: new Date('2020-01-02'),
      ...others,
    });
    header.encode();
    const { block } = header;
    Buffer.from(name).copy(block);
    const sum = block.fill(' ', 148, 156).reduce((total, byte) => total + byte, 0);
    block.write(`${sum.toString(8).padStart(6, '0')}\0`, 148);
    return [block, body, Buffer.alloc(-body.length & 511)];
  });
  return Buffer.concat([...blocks, Buffer.alloc(1024)]);
}
