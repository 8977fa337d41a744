import { availableParallelism } from 'node:os';
import { extname } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import type { MessagePort } from 'node:worker_threads';
import { Piscina } from 'piscina';
import { BACKENDS, type BackendName, type Device } from '../domain/models.ts';
import type { BackendStatus, DeviceStatus } from '../domain/system.ts';
import { prepareForWorkers } from './environment.ts';
import { GpuLink } from './gpu/link.ts';
import type * as tasks from './tasks/index.ts';

type Tasks = typeof tasks;

const MOST_WORKERS = 12;

/** A worker decodes one file, off its own thread, while it computes on another. */
const TASKS_A_WORKER = 2;

/** The engine as the services see it: tasks that run on a pool of workers, one a core. No tensor comes out. */
export class Engine {
  readonly backend: BackendName;
  readonly workers: number;
  /** onnxruntime's. TensorFlow finds its own. */
  readonly gpu: GpuLink | undefined;
  /** The ids of the threads that have loaded their code. */
  readonly #loaded = new Set<number>();
  #pool?: Piscina;
  #backends?: Promise<BackendStatus[]>;

  constructor(backend: BackendName, device: Device = 'auto') {
    this.backend = backend;
    // TensorFlow's binding loads in only one thread of a process, and spreads its own work over the cores.
    this.workers = backend === 'tfjs' ? 1 : Math.min(availableParallelism(), MOST_WORKERS);
    this.gpu = backend === 'tfjs' ? undefined : new GpuLink(device, this.workers);
  }

  /** How many tasks a caller should keep under way for no worker to idle. */
  get capacity(): number {
    return this.workers * (TASKS_A_WORKER + 2);
  }

  run<Name extends keyof Tasks>(
    name: Name,
    task: Parameters<Tasks[Name]>[0],
  ): Promise<Awaited<ReturnType<Tasks[Name]>>> {
    this.#pool ??= new Piscina({
      filename: new URL(`tasks/index${extname(import.meta.url)}`, import.meta.url).href,
      // Even a comparison has two images, whose towers then load side by side.
      minThreads: Math.min(2, this.workers),
      maxThreads: this.workers,
      concurrentTasksPerWorker: TASKS_A_WORKER,
      idleTimeout: Infinity,
      atomics: 'disabled',
      env: prepareForWorkers(),
      workerData: { backend: this.backend, device: this.gpu?.device ?? 'cpu' },
    }).on('message', (message: { gpu: MessagePort } | { loaded: number }) => {
      if ('gpu' in message) this.gpu?.accept(message.gpu);
      else this.#loaded.add(message.loaded);
    });
    return this.#pool.run(task, { name });
  }

  /** Asked only once, since a second asking might reach another thread than the one that holds TensorFlow. */
  backends(): Promise<BackendStatus[]> {
    return (this.#backends ??= Promise.all(BACKENDS.map((name) => this.run('probe', name))));
  }

  async device(): Promise<DeviceStatus> {
    if (this.gpu) return this.gpu.status;
    const onCuda = (await this.backends()).some((status) => 'device' in status && status.device === 'CUDA');
    return { gpu: onCuda ? 'CUDA' : null, note: null, failed: false };
  }

  /** Waits for workers that are starting and for running tasks: neither V8's module loader nor native code survives losing its thread. */
  async close(): Promise<void> {
    while (this.#pool?.threads.some(({ threadId }) => threadId > 0 && !this.#loaded.has(threadId))) await setTimeout(5);
    await this.#pool?.close({ force: true });
    await this.gpu?.close();
  }
}
