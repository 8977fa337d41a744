// A retraining's job. Any process can pause, cancel or resume it.
import { rmSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { z } from 'zod';
import { isUnderWay, type JobProgress } from '../../../domain/jobs/jobs.ts';
import { found, messageOf } from '../../../domain/shared/errors.ts';
import { PRESET_NAMES, type RetrainingProgress } from '../../../domain/training/retraining.ts';
import { defineJob, type JobRules } from '../../jobs/define.ts';
import { describeRetraining, discardIfCancelled, retrainingFolder } from '../../models/retrained.ts';
import { defineCall, type InputOf } from '../../shared/call.ts';
import { ID } from '../../shared/fields.ts';
import { getRetraining, NOT_BEGUN, planRetraining } from './plan.ts';
import { retrain } from './retrain.ts';

const STORE_EVERY_MS = 400;
const REQUEST = { retrainingId: ID };

const RULES: JobRules<InputOf<typeof REQUEST>> = {
  kind: 'retraining',
  target: ({ retrainingId }) => retrainingId,
  ownProcess: (host) => !host.isCommandLine,
  admit(store, { retrainingId: id }, log) {
    const row = found(store.retrainings.get(id), 'retraining');
    const [busy] = store.jobs.underWay('retraining');
    if (busy) throw new Error(`Retraining ${busy.target} is running. Pause it, or wait for it to end.`);
    if (row.outcome || row.request === 'cancel')
      throw new Error(`This retraining ${row.outcome ? 'has finished' : 'was cancelled'}.`);
    store.retrainings.setRequest(id, null);
    store.retrainings.setProblem(id, null);
    if (row.request || row.problem || store.jobs.on('retraining', id) || row.progress.stage !== NOT_BEGUN)
      log('retraining-resumed', { retraining: id });
  },
};

/** Goes on from the last checkpoint, and answers when the retraining has finished. */
export const runRetraining = defineJob(RULES, 'administer', REQUEST, async (context, { retrainingId: id }, job) => {
  const retraining = context.read((store) => describeRetraining(store, store.retrainings.get(id)!));
  let { progress } = retraining;
  let due = 0;
  function keep(changes: Partial<RetrainingProgress>): void {
    progress = { ...progress, ...changes };
    if (performance.now() < due) return;
    due = performance.now() + STORE_EVERY_MS;
    context.writeQuietly((store) => store.retrainings.setProgress(id, progress));
  }
  function report(now: JobProgress): void {
    keep({ stage: now.stage, done: now.done, total: now.total });
    job.report(now);
  }

  let problem: string | null = null;
  try {
    const outcome = await retrain(context, retraining, { signal: job.signal, report }, keep);
    context.write((store, _, log) => {
      store.retrainings.finish(id, outcome);
      log('retraining-finished', { retraining: id });
    });
  } catch (error) {
    if (!job.signal.aborted) problem = messageOf(error);
    // A cancelled retraining cannot be resumed, so its job ends like a finished one.
    if (problem || context.read((store) => store.retrainings.get(id)!.request) !== 'cancel') throw error;
    rmSync(retrainingFolder(context, id), { recursive: true, force: true });
  } finally {
    context.write((store, _, log) => {
      const { request, outcome } = store.retrainings.get(id)!;
      // A request was logged when it was made. Without one, this is a failure, Ctrl+C or a cancelled job.
      if (problem) log('retraining-failed', { retraining: id });
      else if (!request && !outcome) log('retraining-paused', { retraining: id });
      store.retrainings.setProgress(id, progress);
      store.retrainings.setProblem(id, problem);
    });
  }
});

/** Answers as soon as its job runs. Whoever wants the result watches the job. */
export const startRetraining = defineCall(
  'administer',
  { preset: z.enum(PRESET_NAMES) },
  async (context, { preset }) => {
    const retrainingId = await planRetraining(context, preset);
    await Promise.race([runRetraining(context, { retrainingId }), setImmediate()]);
    return retrainingId;
  },
);

/** It stops after its step. */
export const stopRetraining = defineCall(
  'administer',
  { ...REQUEST, request: z.enum(['pause', 'cancel']) },
  (context, { retrainingId: id, request }) => {
    context.write((store, _, log) => {
      const row = found(store.retrainings.get(id), 'retraining');
      if (row.outcome) throw new Error('This retraining has finished.');
      if (row.request === 'cancel' || row.request === request) return;
      store.retrainings.setRequest(id, request);
      log(request === 'pause' ? 'retraining-paused' : 'retraining-cancelled', { retraining: id });
      const job = store.jobs.on('retraining', id);
      if (job && isUnderWay(job)) context.jobs.stop(store, job.id);
      else if (job && request === 'cancel') store.jobs.remove(job.id);
    });
    discardIfCancelled(context, id);
  },
);

/** Answers when a retraining no longer runs, in whichever process. */
export const awaitRetraining = defineCall('administer', REQUEST, async (context, input) => {
  for (;;) {
    const retraining = getRetraining(context, input);
    if (retraining.state !== 'running' && retraining.state !== 'stopping') return retraining;
    await context.jobs.nextChange();
  }
});
