// How many workers a machine can feed and hold.
import { statSync } from 'node:fs';
import { availableParallelism, totalmem } from 'node:os';
import type { NetworkSpec } from '../domain/models/models.ts';

export interface Machine {
  cores: number;
  /** In bytes. */
  memory: number;
}

const MOST_WORKERS = 12;
/** The rest is for the window, large images, the system and the user's other programs. */
const SHARE_OF_MEMORY = 0.5;
/** A worker's code, its detector and its images. */
const BYTES_A_WORKER = 400e6;
/** Each worker has its own of both towers and the heatmaps' stems, and loading one takes several copies. */
const COPIES_OF_WEIGHTS = 8;

export function thisMachine(): Machine {
  // A container's limit, or 0 where there is none.
  const limit = process.constrainedMemory() || Infinity;
  return { cores: availableParallelism(), memory: Math.min(totalmem(), limit) };
}

/** One a core, or fewer if they would not fit with a tower whose files are so large. */
export function workersFor({ cores, memory }: Machine, weightBytes = 0): number {
  const fitting = Math.floor((SHARE_OF_MEMORY * memory) / (BYTES_A_WORKER + COPIES_OF_WEIGHTS * weightBytes));
  return Math.max(1, Math.min(cores, MOST_WORKERS, fitting));
}

type Weights = Pick<NetworkSpec, 'paths' | 'loadedBytes'>;

/** The ways in which tasks name a tower, if they are not one themselves. */
interface NamesTower extends Partial<Weights> {
  tower?: Weights;
  teacher?: Weights;
  towers?: { spot: Weights };
}

/** The size of the tower that a task would load, or 0. */
export function weightBytesIn(task: unknown): number {
  const named: NamesTower = Object(task);
  const { paths = [], loadedBytes } = named.tower ?? named.teacher ?? named.towers?.spot ?? named;
  return loadedBytes ?? paths.reduce((sum, path) => sum + (statSync(path, { throwIfNoEntry: false })?.size ?? 0), 0);
}
