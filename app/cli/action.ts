import type { Command } from 'commander';
import { signIn, signOut, whoAmI } from '../services/accounts/sessions.ts';
import type { ImportProgress } from '../services/imports/run.ts';
import { resolveSettings, type Options } from '../services/shared/settings.ts';
import type { Watcher } from '../services/training/loop.ts';
import { openWorkbench, type Context, type Workbench } from '../services/workbench.ts';
import { note, printReport, ProgressBar, type Report } from './output.ts';
import { ask, secret } from './secrets.ts';

export interface Tools {
  workbench: Workbench;
  bar: ProgressBar;
  /** Shows files done on the bar. */
  progress: ImportProgress;
}

/** Opens the workbench that the global options name, does a command's work, and prints its report. On a terminal it signs in for that long. */
export async function perform(
  command: Command,
  work: (tools: Tools) => Promise<Report>,
  { signIn: wanted = true } = {},
): Promise<void> {
  const options = command.optsWithGlobals<Options & { json?: true }>();
  const workbench = openWorkbench(resolveSettings(options));
  const bar = new ProgressBar();
  let token: string | undefined;
  try {
    if (wanted && process.stdin.isTTY && !workbench.run(whoAmI).actor) {
      token = await workbench.run(
        signIn,
        await ask(command, 'Account: ', 'LIKENESS_TOKEN'),
        await secret(command, 'Password'),
        7,
      );
      workbench.run = workbench.as(token);
    }
    const progress: ImportProgress = (done, total, detail) => bar.show('Files', done, total, detail);
    const report = await work({ workbench, bar, progress }).finally(() => bar.stop());
    const device = workbench.run(({ engine }) => engine.gpu?.status);
    if (device?.failed) note(device.note!);
    await printReport(report, options.json === true);
    if (report.failed) process.exitCode = 1;
  } finally {
    if (token && workbench.run(whoAmI).actor) workbench.run(signOut);
    await workbench.close();
  }
}

export async function noteModelLimits(context: Context): Promise<void> {
  context.permit('signedIn');
  const { name, licence, tested, calibration } = await context.models.model();
  if (licence.researchOnly) note(`The model ${name} is licensed for non-commercial research only.`);
  if (!tested) note(`The model ${name} is untested with Likeness. "likeness evaluate" measures it.`);
  if (!calibration)
    note(`The model ${name} has no calibration, so error rates are not known. "likeness calibrate" makes one.`);
}

/** Shows a training on the bar. Ctrl+C stops it with a checkpoint, after the step under way. */
export function trainingWatcher(bar: ProgressBar): Watcher {
  const stop = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM'])
    process.on(signal, () => stop.abort(new Error('Stopped. The same command goes on from there.')));
  return {
    signal: stop.signal,
    onProgress(stage, done, total, detail) {
      // Only a training step has a detail. The stages around it have nothing to save, and stop at once.
      if (detail === undefined) stop.signal.throwIfAborted();
      bar.show(stage, done, total, detail);
    },
  };
}
