import { Command } from 'commander';
import { progressText } from '../../domain/jobs/jobs.ts';
import { replyOf } from '../../domain/shared/reply.ts';
import { stampText } from '../../domain/shared/times.ts';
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
      const all = (await calls.listJobs({})).map(({ here, caseId, ...job }) => job);
      const rows = all.map((job) => [
        String(job.id),
        stampText(job.createdAt),
        job.createdBy,
        job.caseName ?? '',
        job.kind,
        job.state,
        progressText(job),
      ]);
      return {
        json: { jobs: all },
        lines: () =>
          rows.length > 0
            ? table(['Number', 'Begun', 'By', 'Case', 'Job', 'State', ''], rows)
            : ['No job is under way or stopped.'],
      };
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
    perform(
      command,
      ({ calls }) =>
        calls.resumeJob({ jobId }).then(({ wrote }) => done(wrote ? `Wrote ${wrote}.` : `Job ${jobId} has ended.`)),
      {
        stopsGently: true,
      },
    ),
  );

jobs
  .command('take-over', { hidden: true })
  .argument('<number>', 'of a job that the command which started this one holds', positiveInteger)
  .action(async (jobId: number, _: object, command: Command) => {
    // That command holds the other end of this pipe, and must not be outlived.
    process.stdin.on('end', () => process.kill(process.pid, 'SIGKILL')).resume();
    await perform(command, async ({ calls }) => ({
      json: await replyOf(() => calls.takeOverJob({ jobId })),
      lines: () => [],
    })).finally(() => process.stdin.destroy());
  });
