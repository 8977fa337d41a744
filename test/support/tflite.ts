// MTCNN's weights out of TFLite files, in the tfjs form that the product converts.
import { floatsFrom } from '../../app/domain/faces/embeddings.ts';
import { permute } from '../../app/engine/tensor.ts';

/** The stored tensors of a TFLite flatbuffer's first subgraph. */
function readTensors(file) {
  const follow = (at) => at + file.readUInt32LE(at);
  function vector(table, field) {
    const fields = table - file.readInt32LE(table);
    const offset = 4 + 2 * field < file.readUInt16LE(fields) && file.readUInt16LE(fields + 4 + 2 * field);
    return offset
      ? { start: follow(table + offset) + 4, length: file.readUInt32LE(follow(table + offset)) }
      : { start: 0, length: 0 };
  }
  const slots = ({ start, length }) => Array.from({ length }, (_, i) => start + 4 * i);
  const bytes = ({ start, length }) => file.subarray(start, start + length);
  const integer = (table, field) =>
    file.readUInt32LE(table + file.readUInt16LE(table - file.readInt32LE(table) + 4 + 2 * field));

  const buffers = slots(vector(follow(0), 4)).map(follow);
  const subgraph = follow(vector(follow(0), 2).start);
  return slots(vector(subgraph, 0))
    .map(follow)
    .map((tensor) => ({
      name: String(bytes(vector(tensor, 3))),
      dims: slots(vector(tensor, 0)).map((at) => file.readInt32LE(at)),
      data: floatsFrom(bytes(vector(buffers[integer(tensor, 2)], 0))),
    }))
    .filter(({ data }) => data.length > 1);
}

const DENSE = {
  'rnet/conv4': 'rnet/fc1',
  'rnet/conv5': 'rnet/fc2',
  'onet/conv5': 'onet/fc1',
  'onet/conv6': 'onet/fc2',
};

function tfjsName(name) {
  const [, layer, branch] = /^(\w+\/\w+)(?:-(\d))?/.exec(name.toLowerCase())!;
  if (layer.includes('prelu')) return `${layer}_alpha`;
  return `${DENSE[layer] ?? layer}${branch ? `_${branch}` : ''}/${name.endsWith('bias') ? 'bias' : 'weights'}`;
}

export function mtcnnAsTfjs(files) {
  // TFLite puts a layer's outputs on the first axis, and tfjs on the last.
  const tensors = files.flatMap(readTensors).map((tensor) => ({
    name: tfjsName(tensor.name),
    ...permute(tensor, [...[...tensor.dims.keys()].slice(1), 0]),
  }));
  return {
    manifest: Buffer.from(JSON.stringify([{ weights: tensors.map(({ name, dims }) => ({ name, shape: dims })) }])),
    shard: Buffer.concat(tensors.map(({ data }) => Buffer.from(data.buffer))),
  };
}
