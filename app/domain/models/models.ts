import type { Role } from '../faces/faces.ts';
import { forFootage, type Calibration } from '../statistics/error-rates.ts';

export const USES = ['research', 'casework'] as const;
export type Use = (typeof USES)[number];

export interface Licence {
  name: string;
  /** The terms in brief, shown before a download. */
  terms: string;
  url: string;
  researchOnly: boolean;
}

/** How a network wants its pixels: (value − mean) / deviation, in planes of the given order. */
export interface Preprocessing {
  channels: 'rgb' | 'bgr';
  mean: number;
  deviation: number;
}

export const ARCHITECTURES = ['arcface', 'yunet', 'mtcnn'] as const;
export type Architecture = (typeof ARCHITECTURES)[number];

export type ModelKind = 'recogniser' | 'detector';

export function kindOf({ architecture }: { architecture: Architecture }): ModelKind {
  return architecture === 'arcface' ? 'recogniser' : 'detector';
}

/** What users are told of a catalogue entry. */
export interface ModelInfo {
  name: string;
  title: string;
  architecture: Architecture;
  licence: Licence;
  megabytes: number;
  /** Whether the project has run these very weights. */
  tested: boolean;
  accuracy: string;
  superseded?: boolean;
}

const SMALL_MEGABYTES = 50;

export function allows({ licence }: ModelInfo, use: Use): boolean {
  return use === 'research' || !licence.researchOnly;
}

/** The small models that a use allows, in the catalogue's order: the recommended one first. */
export function offerFor<T extends ModelInfo>(catalogue: readonly T[], use: Use): T[] {
  return catalogue.filter((entry) => entry.megabytes <= SMALL_MEGABYTES && !entry.superseded && allows(entry, use));
}

export const GRID = 7;
export const CELLS = GRID * GRID;
/** The name, in a tower's graph, of W of the paper's equations 1 to 3. While training, its free parameters replace it. */
export const POOLING = 'pooling';

/** Where a tower looks, whatever the photo. Each map has 49 values, row by row, that sum to 1. */
export interface WeightMap {
  /** `dense` is a last layer that reads the flattened feature map. In `weighted-dense` it has learnt weights in front. */
  source: 'pooling' | 'dense' | 'weighted-dense';
  average: number[];
  channels: number[][];
}

/** A pair's cosine, split over the cells of the spot's feature map: the cells and the bias sum to the score. */
export interface Contributions {
  cells: number[];
  bias: number;
}

export const WEIGHT_FORMATS = ['onnx', 'mxnet', 'tfjs-mtcnn'] as const;

export interface WeightFiles {
  format: (typeof WEIGHT_FORMATS)[number];
  paths: string[];
}

/**
 * Part of a network's key. Raise the detectors' when a file comes to yield other faces, and the towers' when alignment or
 * `covering.onnx` changes what a face yields. Searches made under an earlier key of a tower can no longer be replayed.
 */
export const PIPELINE: Record<Architecture, number> = { arcface: 1, yunet: 4, mtcnn: 3 };

export const FRAMINGS = ['landmarks', 'box'] as const;
export type Framing = (typeof FRAMINGS)[number];

/**
 * How a distilled spot tower shares its work with its teacher, the ID tower. Under rule 1, the teacher takes one look at a
 * face that is sharp and bare. Under rule 2 it does so behind a mask too, since a real mask is not quite a pasted one, and
 * looks at an ID photo in a mirror as well.
 */
export type LeaningRule = 1 | 2;

/** With these, a tower tells which faces it cannot read. They change no embedding. */
export interface Checks {
  /** From the model's calibration. */
  usualLength: number;
  /** It gives every face's score against itself upside down, as is needed of an ID photo. */
  alwaysUpsideDown: boolean;
}

/** One network on disk, ready to load. */
export interface NetworkSpec extends WeightFiles {
  /** Equal for networks that give equal results, whichever file they are read from. Stored results are kept under it. */
  key: string;
  architecture: Architecture;
  preprocessing: Preprocessing;
  /** How a tower's crop is cut: by the landmarks, unless this says otherwise. */
  framing?: Framing;
  /** What its weights take as floats, where their file is packed smaller. */
  loadedBytes?: number;
  /** A file with what training added to these weights. */
  difference?: string;
  /** A file with the ranges of a tower's values. It then runs in 8 bits. */
  ranges?: string;
  /** A tower then looks at the crop's mirror image too. */
  mirrored?: boolean;
  /** Takes over the look at the crop itself where the face is plain, as `leaningRule` has it. */
  forPlain?: NetworkSpec;
  leaningRule?: LeaningRule;
  checks?: Checks;
  /** A detector's landmarks then stay as it has placed them. */
  unrefined?: boolean;
}

/** The detector without the landmark refiner: the refiner's teacher, and what its gain is measured against. */
export function unrefined(detector: NetworkSpec): NetworkSpec {
  return { ...detector, key: `${detector.key} unrefined`, unrefined: true };
}

export const BACKENDS = ['onnxruntime', 'tfjs'] as const;
export type BackendName = (typeof BACKENDS)[number];

/** `auto` takes a GPU where that is faster, and `gpu` wherever it gives the CPU's results. */
export const DEVICES = ['auto', 'cpu', 'gpu'] as const;
export type Device = (typeof DEVICES)[number];

export interface Recogniser extends ModelInfo {
  towers: Record<Role, NetworkSpec>;
  /** The fingerprints of the people in a data set that it was trained on, as far as its card says. */
  trainedOn: string[];
  /** Where its card is, if it has one. */
  folder?: string;
}

/** Everything that a score depends on, besides the two images. */
export interface Model extends Recogniser {
  detector: NetworkSpec;
  calibration: Calibration | null;
  /** The catalogue entry that it stands for, if nobody has named or promoted it. */
  defaultOf?: string;
}

/** For work that needs embeddings and no conditions. */
export function unchecked({ id, spot }: Recogniser['towers']): Recogniser['towers'] {
  return { id: { ...id, checks: undefined }, spot: { ...spot, checks: undefined } };
}

export function towerKeys({ id, spot }: Recogniser['towers']): Calibration['towers'] {
  return { id: id.key, spot: spot.key };
}

/** A distilled spot tower looks at a face twice, and on a plain face leaves one look to the ID tower, its teacher. */
export function leaning({ id, spot }: Recogniser['towers'], leaningRule: LeaningRule = 1): Recogniser['towers'] {
  const key = `${spot.key} leaning on ${id.key}${leaningRule === 1 ? '' : ` by rule ${leaningRule}`}`;
  return {
    id: leaningRule === 1 ? id : { ...id, key: `${id.key} mirrored`, mirrored: true },
    spot: { ...spot, key, mirrored: true, forPlain: id, leaningRule },
  };
}

/** The network of a model whose two towers are one. */
export function soleNetwork({ name, towers: { id, spot } }: Recogniser): NetworkSpec {
  if (id.key.split(' ')[0] === spot.key) return spot;
  throw new Error(`This training starts from one network, and ${name} has two different towers.`);
}

/** What a model can be called, unlike the path of a trained one. */
export const MODEL_NAME = /^\w[\w.-]*$/;

/** The model as it compares a spot with spots: both go through the spot tower. */
export function onFootage(model: Model): Model {
  const { spot } = model.towers;
  return { ...model, towers: { id: spot, spot }, calibration: model.calibration && forFootage(model.calibration) };
}
