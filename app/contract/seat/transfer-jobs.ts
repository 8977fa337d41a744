// A seat's uploads and downloads. They show among the server's jobs, so they get a progress bar and can be stopped.
import { setTimeout } from 'node:timers/promises';
import type { Job, JobProgress } from '../../domain/jobs/jobs.ts';
import { CANCELLED, codedError, codeOf, isOutOfReach, OFFER_AGAIN } from '../../domain/shared/errors.ts';

/** How long a transfer waits for a server that it has lost. */
const PATIENCE_MS = 10 * 60_000;
const PAUSE_MS = { first: 50, longest: 2000 };
/** So often in a row the server may ask for the files again, as it does while one of them keeps changing. */
const MOST_OFFERS = 5;

export class TransferJob implements Disposable {
  readonly job: Job;
  readonly #stop = new AbortController();
  readonly #end: () => void;
  readonly signal = this.#stop.signal;
  /** While the server works on what was sent, its own job stands for this one. */
  isShown = true;
  #lostAt?: number;
  #offers = 0;
  #pause = PAUSE_MS.first;

  constructor(job: Job, end: () => void) {
    this.job = job;
    this.#end = end;
  }

  report(progress: JobProgress): void {
    this.signal.throwIfAborted();
    this.job.progress = progress;
    this.job.problem = null;
  }

  /** The transfer is further than it has ever been. */
  noteGain(): void {
    [this.#lostAt, this.#offers, this.#pause] = [undefined, 0, PAUSE_MS.first];
  }

  /** Answers when it is time for another try, and fails with the error if there is to be none. */
  async recoverFrom(error: unknown): Promise<void> {
    this.signal.throwIfAborted();
    if (codeOf(error) === OFFER_AGAIN && ++this.#offers < MOST_OFFERS) return;
    if (!isOutOfReach(error) || Date.now() - (this.#lostAt ??= Date.now()) > PATIENCE_MS) throw error;
    this.job.problem = 'It goes on when the server is back.';
    await setTimeout(this.#pause);
    this.#pause = Math.min(PAUSE_MS.longest, 2 * this.#pause);
  }

  cancel(): void {
    this.job.state = 'stopping';
    this.#stop.abort(codedError('It was cancelled.', CANCELLED));
  }

  [Symbol.dispose](): void {
    this.#end();
  }
}

/** Their numbers are below 0, so none is a server's. */
export class TransferJobs {
  readonly #running = new Map<number, TransferJob>();
  #lastId = 0;

  start(kind: 'upload' | 'download'): TransferJob {
    const id = --this.#lastId;
    const stamp = { createdAt: new Date().toISOString(), createdBy: '' };
    const job: Job = {
      id,
      kind,
      state: 'running',
      here: true,
      target: null,
      progress: null,
      problem: null,
      caseId: null,
      caseName: null,
      ...stamp,
    };
    const transfer = new TransferJob(job, () => this.#running.delete(id));
    this.#running.set(id, transfer);
    return transfer;
  }

  list(): Job[] {
    return [...this.#running.values()].flatMap(({ job, isShown }) => (isShown ? { ...job } : []));
  }

  cancel(id?: number): void {
    for (const [each, transfer] of this.#running) if (id === undefined || id === each) transfer.cancel();
  }
}
