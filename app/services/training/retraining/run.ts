// Works on a stored retraining: the one runner, and what it tells the others.
import { found, messageOf } from '../../../domain/shared/errors.ts';
import type { Retraining, RetrainingProgress } from '../../../domain/training/retraining.ts';
import { newRunner } from '../../shared/runners.ts';
import type { Context } from '../../workbench.ts';
import type { Watcher } from '../loop.ts';
import { describe, getRetraining, NOT_BEGUN, tidyUp } from './jobs.ts';
import { retrain } from './retrain.ts';

const REPORT_EVERY_MS = 400;

function claim(context: Context, id: number, runner: string): Retraining {
  return context.write((store, _, log) => {
    const row = found(store.retrainings.get(id), 'retraining');
    const job = describe(row);
    const busy = store.retrainings
      .list()
      .map(describe)
      .find(({ state }) => state === 'running' || state === 'stopping');
    if (busy) throw new Error(`Retraining ${busy.id} is running. Pause it, or wait for it to end.`);
    if (job.state !== 'paused')
      throw new Error(`This retraining ${job.state === 'done' ? 'has finished' : 'was cancelled'}.`);
    store.retrainings.setRunner(id, runner);
    store.retrainings.setRequest(id, null);
    if (row.request || row.runner || row.problem || job.progress.stage !== NOT_BEGUN)
      log('retraining-resumed', { retraining: id });
    return job;
  });
}

/** Answers when the retraining has finished, or has been paused or cancelled. */
export async function runRetraining(context: Context, id: number, watcher: Watcher = {}): Promise<Retraining> {
  context.permit('administer');
  const runner = newRunner();
  const stop = new AbortController();
  const signal = AbortSignal.any([stop.signal, ...(watcher.signal ? [watcher.signal] : [])]);
  const job = claim(context, id, runner.name);
  let { progress } = job;
  let due = 0;

  function report(changes: Partial<RetrainingProgress>): void {
    progress = { ...progress, ...changes };
    if (performance.now() < due) return;
    due = performance.now() + REPORT_EVERY_MS;
    context.write((store) => {
      store.retrainings.setProgress(id, progress);
      if (store.retrainings.get(id)!.request) stop.abort();
    });
  }

  const onProgress: Watcher['onProgress'] = (stage, done, total, detail) => {
    report({ stage, done, total });
    // Only a training step has a detail. The stages around it have nothing to save, and stop at once.
    if (detail === undefined) signal.throwIfAborted();
    watcher.onProgress?.(stage, done, total, detail);
  };

  let problem: string | null = null;
  try {
    const outcome = await retrain(context, job, { signal, onProgress }, report);
    context.write((store, _, log) => {
      store.retrainings.finish(id, outcome);
      log('retraining-finished', { retraining: id });
    });
  } catch (error) {
    if (!signal.aborted) {
      problem = messageOf(error);
      throw error;
    }
  } finally {
    context.write((store, _, log) => {
      const { request, outcome } = store.retrainings.get(id)!;
      // A request was logged when it was made. Without one, this is a failure or Ctrl+C.
      if (problem) log('retraining-failed', { retraining: id });
      else if (!request && !outcome) log('retraining-paused', { retraining: id });
      store.retrainings.setProgress(id, progress);
      store.retrainings.setRunner(id, null, problem);
    });
    runner.end();
    tidyUp(context, id);
  }
  return getRetraining(context, id);
}
