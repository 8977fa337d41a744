import { BACKENDS, type BackendName, type Device } from '../domain/models/models.ts';
import type { BackendStatus, DeviceStatus } from '../domain/models/system.ts';
import { GpuLink } from './gpu/link.ts';
import { Pool, TASKS_A_WORKER } from './pool.ts';
import type * as tasks from './tasks/index.ts';
import { thisMachine, weightBytesIn, workersFor, type Machine } from './worker-count.ts';

type Tasks = typeof tasks;

const PICTURES: (keyof Tasks)[] = ['draw', 'previewOf'];

/** The engine as the services see it: tasks that run on a pool of workers, at most one a core. No tensor comes out. */
export class Engine {
  readonly backend: BackendName;
  /** onnxruntime's. TensorFlow finds its own. */
  readonly gpu: GpuLink | undefined;
  readonly #machine: Machine;
  readonly #yields: boolean;
  readonly #retired: Pool[] = [];
  #workers: number;
  #pool?: Pool;
  /** So that a picture which somebody waits for does not queue behind an import's files. It loads no network. */
  #forPictures?: Pool;
  #backends?: Promise<BackendStatus[]>;

  constructor(backend: BackendName, device: Device = 'auto', machine = thisMachine(), yields = false) {
    this.#yields = yields;
    this.backend = backend;
    this.#machine = machine;
    // TensorFlow's binding loads in only one thread of a process, and spreads its own work over the cores.
    this.#workers = backend === 'tfjs' ? 1 : workersFor(machine);
    this.gpu = backend === 'tfjs' ? undefined : new GpuLink(device, this.#workers);
  }

  /** Falls when a task names a tower too large for so many. */
  get workers(): number {
    return this.#workers;
  }

  /** How many tasks a caller should keep under way for no worker to idle. */
  get capacity(): number {
    return this.workers * (TASKS_A_WORKER + 2);
  }

  run<Name extends keyof Tasks>(
    name: Name,
    task: Parameters<Tasks[Name]>[0],
  ): Promise<Awaited<ReturnType<Tasks[Name]>>> {
    this.#makeRoomFor(weightBytesIn(task));
    this.#pool ??= new Pool(this.#workers, this.backend, this.gpu, this.#yields);
    if (this.gpu && PICTURES.includes(name) && this.#pool.isBusyWithOtherThan(PICTURES))
      return (this.#forPictures ??= new Pool(1, this.backend, undefined)).run(name, task);
    return this.#pool.run(name, task);
  }

  async settled(): Promise<void> {
    await this.#pool?.settled();
  }

  /** A pool cannot shrink, so a smaller one takes over. */
  #makeRoomFor(weightBytes: number): void {
    const fitting = workersFor(this.#machine, weightBytes);
    if (fitting >= this.#workers) return;
    this.#workers = fitting;
    if (!this.#pool) return;
    this.#retired.push(this.#pool);
    void this.#pool.retire();
    this.#pool = undefined;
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

  async close(): Promise<void> {
    for (const pool of [...this.#retired, this.#pool, this.#forPictures]) await pool?.close();
    await this.gpu?.close();
  }
}

/** The part of an engine that use cases have. */
export type EngineTasks = Omit<Engine, 'close'>;

/** The same engine, but each task first waits for `turn`. */
export function takingTurns(engine: EngineTasks, turn: () => Promise<void>): EngineTasks {
  return {
    backend: engine.backend,
    gpu: engine.gpu,
    get workers() {
      return engine.workers;
    },
    get capacity() {
      return engine.capacity;
    },
    run: (name, task) => turn().then(() => engine.run(name, task)),
    settled: () => engine.settled(),
    backends: () => engine.backends(),
    device: () => engine.device(),
  };
}
