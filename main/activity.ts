// Follows the engine's activity for the page, across sign-ins and across crashes of the engine.
import { setTimeout } from 'node:timers/promises';
import { ConnectionClosedError } from '@orpc/client';
import { JOB_KINDS, type Job } from '../app/domain/jobs/jobs.ts';
import type { Activity } from '../app/domain/models/activity.ts';
import { Supervisor } from './supervisor.ts';

/** After a failure to open the workspace. */
const RETRY_MS = 1000;

/** More than an import needs to find the file that kills it. A job that gets no further in so many runs is left to the user. */
const MOST_CRASHES_IN_ONE_PLACE = 5;

export class ActivityFeed {
  readonly #supervisor: Supervisor;
  readonly #crashes = new Map<string, number>();
  #following = new AbortController();
  #listener?: (activity: Activity) => void;

  constructor(supervisor: Supervisor) {
    this.#supervisor = supervisor;
  }

  /** Starts again, as it must for a new page or a new token. */
  follow(listener = this.#listener): void {
    this.#listener = listener;
    this.#following.abort();
    void this.#pass((this.#following = new AbortController()).signal);
  }

  stop(): void {
    this.#following.abort();
  }

  async #pass(signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      let jobs: Job[] = [];
      try {
        for await (const activity of await this.#supervisor.call('watch', {}, signal)) {
          ({ jobs } = activity);
          this.#listener?.(activity);
        }
      } catch (error) {
        if (!(error instanceof ConnectionClosedError)) jobs = [];
      }
      await setTimeout(jobs.length > 0 ? RETRY_MS / 10 : RETRY_MS);
      if (!signal.aborted) this.#resume(jobs);
    }
  }

  /** The jobs that died with the engine go on in the next one. */
  #resume(jobs: Job[]): void {
    for (const { id: jobId, kind, here, state, progress } of jobs) {
      if (!here || state === 'stopping' || !JOB_KINDS[kind].resumable) continue;
      const place = `${jobId} ${progress?.done}`;
      const crashes = (this.#crashes.get(place) ?? 0) + 1;
      this.#crashes.set(place, crashes);
      // One that cannot go on stays in the list of jobs, with the reason.
      if (crashes < MOST_CRASHES_IN_ONE_PLACE) this.#supervisor.call('resumeJob', { jobId }).catch(() => {});
    }
  }
}
