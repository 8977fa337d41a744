// What clients watch, and how they stop and resume jobs.
import { isDeepStrictEqual } from 'node:util';
import { may, type Actor } from '../../domain/accounts/access.ts';
import { isExclusive, isResumable, isUnderWay, JOB_KINDS, type Job } from '../../domain/jobs/jobs.ts';
import type { Activity } from '../../domain/models/activity.ts';
import { found } from '../../domain/shared/errors.ts';
import { sameName } from '../../domain/shared/names.ts';
import type { JobRow } from '../../store/jobs/jobs.ts';
import type { Store } from '../../store/workspace.ts';
import type { Context } from '../context.ts';
import { DEFINITIONS } from '../jobs/define.ts';
import { defineCall, scopeOf } from '../shared/call.ts';
import { ID } from '../shared/fields.ts';
import { actorFor, belongsTo, NOBODY } from './access.ts';
import { sessionOf } from './sessions.ts';

function casesOf(store: Store, { input }: JobRow): number[] {
  const scope = scopeOf(input);
  return scope ? store.cases.holding(scope) : [];
}

/** Whether the actor may stop and resume a job, and so may see it. */
function mayHandle(store: Store, actor: Actor, job: JobRow): boolean {
  if (actor === NOBODY) return false;
  if (may(actor, 'administer')) return true;
  if (scopeOf(job.input) && !casesOf(store, job).some((caseId) => belongsTo(store, actor, caseId))) return false;
  const { needs } = DEFINITIONS.get(job.kind)!.call;
  const couldHaveStarted = needs !== 'anybody' && needs !== 'console' && may(actor, needs);
  return sameName(job.createdBy, actor.name) || (JOB_KINDS[job.kind].shared === true && couldHaveStarted);
}

/** A file that was being written on the workspace's machine is not for a seat to go on with. */
function canResume({ seat }: Context, job: JobRow): boolean {
  return isResumable(job) && !(seat && 'file' in job.input);
}

function jobsFor(context: Context, store: Store, actor: Actor): Job[] {
  return store.jobs
    .list()
    .filter((job) => (isUnderWay(job) || canResume(context, job)) && mayHandle(store, actor, job))
    .map((job) => {
      const { id: caseId = null, name: caseName = null } = store.cases.get(casesOf(store, job)[0] ?? 0) ?? {};
      return { ...context.jobs.describe(job, context.seat), caseId, caseName };
    });
}

function ownJob({ actor }: Context, store: Store, id: number): JobRow {
  const job = store.jobs.get(id);
  return found(job && mayHandle(store, actor, job) ? job : undefined, 'job of yours. It may have ended');
}

export const listJobs = defineCall('signedIn', {}, (context) =>
  context.read((store) => jobsFor(context, store, context.actor)),
);

/** Stops a job that is under way, and forgets one that has stopped. What it has finished stays. */
export const cancelJob = defineCall('signedIn', { jobId: ID }, (context, { jobId }) =>
  context.writeQuietly((store) => {
    const job = ownJob(context, store, jobId);
    if (!isUnderWay(job)) return (store.jobs.remove(jobId), 'forgotten');
    if (isExclusive(job.kind)) throw new Error('An erasure or a restore cannot be stopped once it has begun.');
    context.jobs.stop(store, jobId);
    return 'stopping';
  }),
);

/** Goes on with a job under the caller's own permissions, and answers when it has ended, with the file that it wrote, if any. */
export const resumeJob = defineCall('signedIn', { jobId: ID }, async (context, { jobId }) => {
  const job = context.read((store) => ownJob(context, store, jobId));
  if (isUnderWay(job)) throw new Error('This job is under way.');
  if (!canResume(context, job)) throw new Error('This job cannot be resumed. Start it again.');
  if (!JOB_KINDS[job.kind].shared && !sameName(job.createdBy, context.actor.name))
    throw new Error(`Only ${job.createdBy} can resume this job.`);
  await DEFINITIONS.get(job.kind)!.call(context, job.input);
  return { wrote: typeof job.input.file === 'string' ? job.input.file : null };
});

function activityNow(context: Context): Activity {
  return context.read((store) => {
    // Unlike other calls, this one follows the session: it may be locked or disabled meanwhile.
    const actor = actorFor(store, context);
    return {
      session: sessionOf(store, actor),
      revision: actor === NOBODY ? 0 : store.jobs.revision(),
      caseRevisions: actor === NOBODY ? {} : store.cases.revisions(may(actor, 'administer') ? null : actor.id),
      jobs: jobsFor(context, store, actor),
      gpu: context.engine.gpu?.status ?? null,
    };
  });
}

/** Sends the activity now, and again whenever it has changed. */
export const watch = defineCall('anybody', {}, async function* (context): AsyncGenerator<Activity> {
  const gone = context.signal ?? new AbortController().signal;
  for (let sent: Activity | undefined; !gone.aborted;) {
    const now = activityNow(context);
    if (!isDeepStrictEqual(now, sent)) yield (sent = now);
    else await context.jobs.nextChange(gone);
  }
});

/** For a command that another has started, to give a job a process of its own. */
export const takeOverJob = defineCall('console', { jobId: ID }, (context, { jobId }) =>
  context.jobs.takeOver(context, jobId),
);
