// The main thread's part: it starts the GPU's thread when a worker first asks for it, and knows what is at work.
import { globSync } from 'node:fs';
import { extname } from 'node:path';
import { Worker, type MessagePort } from 'node:worker_threads';
import type { Device } from '../../domain/models/models.ts';
import type { DeviceStatus } from '../../domain/models/system.ts';
import { messageOf } from '../../domain/shared/errors.ts';
import type { HostSettings } from './host.ts';

/** Where Linux shows a card: through its own drivers, NVIDIA's, or Windows's. */
const CARDS = ['/dev/dri/renderD*', '/dev/nvidia[0-9]*', '/dev/dxg'];

function whyNone(device: Device): string | null {
  if (device === 'cpu') return 'The GPU is switched off by --device or LIKENESS_DEVICE.';
  // Without a card there are only software rasterisers to find. Elsewhere, the trial turns those away.
  return device === 'auto' && process.platform === 'linux' && globSync(CARDS).length === 0 ? 'No GPU was found.' : null;
}

export class GpuLink {
  /** What workers may ask for: `cpu` also where there is no card. */
  readonly device: Device;
  status: DeviceStatus;
  readonly #settings: HostSettings;
  #thread?: { worker: Worker; ended: Promise<unknown> };

  constructor(device: Device, workers: number) {
    const note = whyNone(device);
    this.device = note === null ? device : 'cpu';
    this.status = { gpu: null, note: note ?? 'A GPU is tried once there is enough work for one.', failed: false };
    this.#settings = { workers, insist: device === 'gpu' };
  }

  #start(): Worker {
    const script = new URL(`thread${extname(import.meta.url)}`, import.meta.url);
    const worker = new Worker(script, { workerData: this.#settings });
    worker.on('message', (status: DeviceStatus) => (this.status = status));
    worker.on('error', (error) => {
      this.status = {
        gpu: null,
        note: `The GPU failed, and the work goes on on the CPU. (${messageOf(error)})`,
        failed: true,
      };
    });
    this.#thread = { worker, ended: new Promise((resolve) => worker.once('exit', resolve)) };
    return worker;
  }

  accept(port: MessagePort): void {
    if (this.status.failed) port.close();
    else (this.#thread?.worker ?? this.#start()).postMessage(port, [port]);
  }

  /** The thread ends itself between two runs, because native code does not survive losing it. */
  async close(): Promise<void> {
    this.#thread?.worker.postMessage('end');
    await this.#thread?.ended;
  }
}
