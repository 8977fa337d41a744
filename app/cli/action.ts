// Opens the engine for one command, and is its client.
import type { Command } from 'commander';
import type { Client } from '../contract/calls.ts';
import { grant } from '../contract/in-process.ts';
import { resolveSettings, type Options } from '../contract/machine.ts';
import type { Page } from '../domain/shared/records.ts';
import { engineFor } from './engine.ts';
import { note, printReport, ProgressBar, type Report } from './output.ts';
import { ask, secret } from './secrets.ts';

/** How long the token lasts that a command signs in with on a terminal. It is ended with the command. */
const TOKEN_DAYS = 7;

/** A handle for a path that the user has typed. */
export function handleOf(path: string): string;
export function handleOf(path: string | undefined): string | undefined;
export function handleOf(path: string | undefined): string | undefined {
  return path === undefined ? undefined : grant({ paths: [path] });
}

export function handleOfAll(paths: string[]): string {
  return grant({ paths });
}

export interface Tools {
  calls: Client;
  /** The same engine, for another token. */
  as: (token: string) => Client;
}

/** Shows this process's jobs on a bar, until it is disposed of. */
function showProgress(calls: Client): AsyncDisposable {
  const bar = new ProgressBar();
  const stop = new AbortController();
  async function follow(): Promise<void> {
    for await (const { jobs } of await calls.watch({}, stop)) {
      const { progress, problem } = jobs.findLast((job) => job.here && job.progress) ?? {};
      if (progress) bar.show(progress.stage, progress.done, progress.total, problem ?? progress.detail);
      else bar.stop();
    }
  }
  const following = follow()
    .catch(() => {})
    .finally(() => bar.stop());
  return { [Symbol.asyncDispose]: () => (stop.abort(), following) };
}

interface Manner {
  /** On a terminal, it asks who the user is if it must. */
  signIn?: boolean;
  /** Ctrl+C lets a training reach a checkpoint. */
  stopsGently?: boolean;
}

/** Does a command's work with the engine that the global options name, and prints its report. */
export async function perform(
  command: Command,
  work: (tools: Tools) => Promise<Report>,
  { signIn = true, stopsGently = false }: Manner = {},
): Promise<void> {
  const options = command.optsWithGlobals<Options & { json?: true }>();
  const engine = await engineFor(command);
  const as = (token?: string): Client => engine.as(token);
  let calls = as(resolveSettings(options).token);
  let signedIn = false;
  try {
    const signsIn = signIn && process.stdin.isTTY && !(await calls.whoAmI({})).actor;
    if (signsIn) {
      const name = await ask(command, 'Account: ', 'LIKENESS_TOKEN');
      calls = as(await calls.issueToken({ name, password: await secret(command, 'Password'), days: TOKEN_DAYS }));
      signedIn = true;
    }
    for (const signal of stopsGently ? ['SIGINT', 'SIGTERM'] : [])
      process.on(signal, () => void engine.stopJobs(calls).catch(() => process.exit(1)));
    const { parting } = engine;
    if (parting && !stopsGently) process.once('SIGINT', () => (note(parting), process.kill(process.pid, 'SIGINT')));
    let report;
    {
      await using _ = showProgress(calls);
      report = await work({ calls, as });
    }

    await printReport(report, options.json === true);
    if (report.failed) process.exitCode = 1;
  } finally {
    // The session may have been ended meanwhile, or the server lost.
    if (signedIn) await calls.signOut({}).catch(() => {});
    await engine.close();
  }
}

export async function noteModelLimits(calls: Client): Promise<void> {
  const { name, licence, tested, calibrated } = await calls.modelInUse({});
  if (licence.researchOnly) note(`The model ${name} is licensed for non-commercial research only.`);
  if (!tested) note(`The model ${name} is untested with Likeness. "likeness evaluate" measures it.`);
  if (!calibrated)
    note(`The model ${name} has no calibration, so error rates are not known. "likeness calibrate" makes one.`);
}

const PAGE_LENGTH = 500;

export async function everyPage<Item>(count: number, read: (page: Page) => Promise<Item[]>): Promise<Item[]> {
  const items: Item[] = [];
  for (let offset = 0; offset < count; offset += PAGE_LENGTH)
    items.push(...(await read({ offset, limit: PAGE_LENGTH })));
  return items;
}
