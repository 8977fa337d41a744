import { Command } from 'commander';
import { jobText } from '../../domain/jobs/jobs.ts';
import { perform } from '../action.ts';
import { positiveInteger } from '../options.ts';
import { done, table } from '../output.ts';

export const jobs = new Command('jobs').description(
  'list, cancel and resume long work, whichever window or command began it',
);

jobs
  .command('list')
  .description('list the jobs that are under way, or that stopped and can go on')
  .action((_: object, command: Command) =>
    perform(command, async ({ calls }) => {
      const all = (await calls.listJobs({})).map(({ here, ...job }) => job);
      const rows = all.map((job) => [
        String(job.id),
        job.createdAt,
        job.createdBy,
        [job.kind, job.target].join(' ').trim(),
        job.state,
        jobText(job),
      ]);
      return { json: { jobs: all }, lines: () => table(['Number', 'Begun', 'By', 'Job', 'State', ''], rows) };
    }),
  );

jobs
  .command('cancel')
  .description('stop a job at its next step, or forget one that has stopped; what it has finished stays')
  .argument('<number>', 'from "jobs list"', positiveInteger)
  .action((jobId: number, _: object, command: Command) =>
    perform(command, async ({ calls }) =>
      done(
        (await calls.cancelJob({ jobId })) === 'stopping'
          ? `Job ${jobId} stops at its next step.`
          : `Job ${jobId} is off the list.`,
      ),
    ),
  );

jobs
  .command('resume')
  .description('go on with a job that was stopped or interrupted')
  .argument('<number>', 'from "jobs list"', positiveInteger)
  .action((jobId: number, _: object, command: Command) =>
    perform(command, ({ calls }) => calls.resumeJob({ jobId }).then(() => done(`Job ${jobId} has ended.`)), {
      stopsGently: true,
    }),
  );
