// Gives a job a process of its own: this command line once more, with the same global options.
import { execFile } from 'node:child_process';
import type { Command } from 'commander';
import { CANCELLED, PROCESS_ENDED } from '../domain/shared/errors.ts';
import type { Reply } from '../domain/shared/reply.ts';

/** How to start it. The packaged app has no Node, and puts its own switches here. */
export const relaunch = { args: process.argv.slice(1, 2) };

export function newProcessFor(command: Command, workspace: string) {
  let program = command;
  while (program.parent) program = program.parent;
  const globals = program.options.flatMap((option) => {
    const value: unknown = program.getOptionValue(option.attributeName());
    return option.required && typeof value === 'string' ? [`${option.long}=${value}`] : [];
  });
  return (token: string | undefined, jobId: number): Promise<Reply<unknown>> =>
    new Promise((answer) => {
      const args = [
        ...relaunch.args,
        ...globals,
        `--workspace=${workspace}`,
        '--json',
        'jobs',
        'take-over',
        String(jobId),
      ];
      execFile(
        process.execPath,
        args,
        { env: { ...process.env, LIKENESS_TOKEN: token }, maxBuffer: Infinity },
        (error, stdout, stderr) => {
          if (!error) answer(JSON.parse(stdout));
          else if (error.code === 1) answer({ error: stderr.trim() });
          // Ctrl+C reaches both processes.
          else if (error.signal === 'SIGINT' || error.signal === 'SIGTERM')
            answer({ error: 'It was cancelled.', code: CANCELLED });
          else answer({ error: 'The process of a job stopped.', code: PROCESS_ENDED });
        },
      );
    });
}
