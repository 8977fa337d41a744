// What Likeness reports of the machine and of its models.
import type { BackendName, ModelInfo } from './models.ts';

export type BackendStatus = { name: BackendName } & ({ version: string; device: string } | { problem: string });

/** What runs the networks now. */
export interface DeviceStatus {
  /** How a GPU is reached, such as WebGPU, if one is at work. */
  gpu: string | null;
  /** Why a GPU does none of the work, or not all that it could. */
  note: string | null;
  /** A GPU was at work, and the CPU has taken over. */
  failed: boolean;
}

export interface ModelStatus extends ModelInfo {
  installed: boolean;
  inUse: boolean;
  calibrated: boolean;
}

export interface ModelsStatus {
  folder: string;
  /** The folder was named by the user, so nothing is installed into it. */
  readOnly: boolean;
  /** Why there is nothing to search with, if so. */
  problem: string | null;
  catalogue: ModelStatus[];
  /** Adapted, added and retrained. */
  others: ModelStatus[];
  /** The model that a new workspace would get, where this one keeps another. It may need installing. */
  offer: ModelStatus | null;
}

export interface Diagnosis {
  node: string;
  workspace: string;
  backend: BackendName;
  workers: number;
  backends: BackendStatus[];
  device: DeviceStatus;
  /** NVIDIA's cards, by name. */
  gpus: string[];
  /** The libraries that tfjs needs to use a GPU, and that are not installed. */
  missingForCuda: string[];
  models: ModelsStatus;
}
