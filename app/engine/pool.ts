import { extname } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import type { MessagePort } from 'node:worker_threads';
import { Piscina } from 'piscina';
import type { BackendName } from '../domain/models/models.ts';
import { prepareForWorkers } from './environment.ts';
import type { GpuLink } from './gpu/link.ts';

/** A worker decodes one file, off its own thread, while it computes on another. */
export const TASKS_A_WORKER = 2;

/** Whether a task threw this, or its worker died. */
export function isTaskFailure(error: unknown): boolean {
  return error instanceof Error && 'inTask' in error;
}

/** Up to a fixed number of worker threads. */
export class Pool {
  readonly #threads: Piscina;
  /** The ids of the threads that have loaded their code. */
  readonly #loaded = new Set<number>();
  readonly #underWay = new Map<Promise<unknown>, string>();
  #closed?: Promise<void>;

  /** @param yields its workers leave the cores to any other thread that wants them */
  constructor(workers: number, backend: BackendName, gpu: GpuLink | undefined, yields = false) {
    this.#threads = new Piscina({
      filename: new URL(`tasks/index${extname(import.meta.url)}`, import.meta.url).href,
      // Even a comparison has two images, whose towers then load side by side.
      minThreads: Math.min(2, workers),
      maxThreads: workers,
      concurrentTasksPerWorker: TASKS_A_WORKER,
      idleTimeout: Infinity,
      atomics: 'disabled',
      env: prepareForWorkers(),
      workerData: { backend, device: gpu?.device ?? 'cpu', yields },
    }).on('message', (message: { gpu: MessagePort } | { loaded: number }) => {
      if ('gpu' in message) gpu?.accept(message.gpu);
      else this.#loaded.add(message.loaded);
    });
  }

  run<Result>(name: string, task: unknown): Promise<Result> {
    const result = this.#threads.run(task, { name });
    this.#underWay.set(result, name);
    return result
      .catch((error: Error) => Promise.reject(Object.assign(error, { inTask: true })))
      .finally(() => this.#underWay.delete(result));
  }

  isBusyWithOtherThan(names: string[]): boolean {
    return this.#underWay.values().some((name) => !names.includes(name));
  }

  /** Answers once the tasks that it has now have ended. */
  async settled(): Promise<void> {
    await Promise.allSettled(this.#underWay.keys());
  }

  /** Closes once every task that it was given has ended. */
  async retire(): Promise<void> {
    await this.settled();
    await this.close();
  }

  /** Tasks that have not begun fail. */
  close(): Promise<void> {
    return (this.#closed ??= this.#end());
  }

  /** Waits for workers that are starting and for running tasks: neither V8's module loader nor native code survives losing its thread. */
  async #end(): Promise<void> {
    while (this.#threads.threads.some(({ threadId }) => threadId > 0 && !this.#loaded.has(threadId)))
      await setTimeout(5);
    await this.#threads.close({ force: true });
  }
}
