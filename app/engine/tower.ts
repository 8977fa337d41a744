import { readFile } from 'node:fs/promises';
import { LIMITS, type Appearance } from '../domain/faces/condition.ts';
import { sum, unit } from '../domain/faces/embeddings.ts';
import type { NetworkSpec } from '../domain/models/models.ts';
import { mirrored, type Pixels } from '../imaging/pixels.ts';
import { withDifference } from './adapt/difference.ts';
import type { Backend, Input } from './backends/backend.ts';
import { readGraph } from './convert/index.ts';
import { inEightBits } from './eight-bit/quantise.ts';
import { forAnyBatch, type Graph } from './onnx/graph.ts';
import { takingPixels } from './onnx/taking-pixels.ts';
import { pixelTensor } from './tensor.ts';

export interface Reading {
  embedding: Float32Array;
  /** The output of the first look, at its own length, and whether the base network took it. */
  firstLook: Float32Array;
  byBase: boolean;
}

export interface Tower {
  /** From an aligned crop to its embedding. No face's result depends on another's. */
  read(crop: Pixels, appearance?: Appearance): Promise<Reading>;
  /** The output of the network that no adapter has changed. */
  baseLook(crop: Pixels): Promise<Float32Array>;
}

function isPlain({ covering, sharpness }: Appearance, { leaningRule }: NetworkSpec): boolean {
  return sharpness >= LIMITS.sharpness.poor && (covering === 'clear' || (covering === 'mask' && leaningRule === 2));
}

export async function towerGraph(spec: NetworkSpec): Promise<Graph> {
  const graph = forAnyBatch(await readGraph(spec));
  return spec.difference ? withDifference(graph, await readFile(spec.difference)) : graph;
}

/** The tower as it runs: on pixels, and in 8 bits if it has ranges. */
export async function runningGraph(spec: NetworkSpec): Promise<Graph> {
  const graph = takingPixels(await towerGraph(spec), spec.preprocessing);
  return spec.ranges ? inEightBits(graph, await readFile(spec.ranges)) : graph;
}

/** One look that a tower takes at a crop. Its embedding is the direction of the sum of its looks' directions. */
export interface Look<Loaded> {
  network: Loaded;
  input: Input;
  mirrored: boolean;
}

export async function loadLooks<Loaded>(
  spec: NetworkSpec,
  load: (graph: Graph) => Promise<Loaded>,
): Promise<{ own: Loaded; base: Loaded; looksAt: (crop: Pixels, appearance?: Appearance) => Look<Loaded>[] }> {
  const own = await load(await runningGraph(spec));
  const forPlain = spec.forPlain ? await load(await runningGraph(spec.forPlain)) : own;
  return {
    own,
    base: forPlain,
    looksAt: (crop, appearance) => [
      { network: appearance && isPlain(appearance, spec) ? forPlain : own, input: pixelTensor(crop), mirrored: false },
      ...(spec.mirrored ? [{ network: own, input: pixelTensor(mirrored(crop)), mirrored: true }] : []),
    ],
  };
}

export async function loadTower(backend: Backend, spec: NetworkSpec): Promise<Tower> {
  const { base, looksAt } = await loadLooks(spec, (graph) => backend.load(graph, () => true));
  return {
    async read(crop, appearance) {
      const looks = looksAt(crop, appearance);
      const outputs = await Promise.all(looks.map(async ({ network, input }) => (await network(input))[0]!.data));
      return {
        embedding: unit(outputs.map(unit).reduce(sum)),
        firstLook: outputs[0]!,
        byBase: looks[0]!.network === base,
      };
    },
    baseLook: async (crop) => (await base(pixelTensor(crop)))[0]!.data,
  };
}
