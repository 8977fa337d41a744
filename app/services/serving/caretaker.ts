// What a server does by itself: it goes on with interrupted work, clears up, backs up, and knows how it is.
import { randomBytes } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import { isResumable } from '../../domain/jobs/jobs.ts';
import { CANCELLED, codeOf, messageOf } from '../../domain/shared/errors.ts';
import { sameName } from '../../domain/shared/names.ts';
import { LONGEST_TRANSFER_MS } from '../../domain/shared/seats.ts';
import { count } from '../../domain/shared/wording.ts';
import { freeBytesIn } from '../../formats/files/files.ts';
import type { JobRow } from '../../store/jobs/jobs.ts';
import { digestOf } from '../accounts/access.ts';
import { resumeJob } from '../accounts/activity.ts';
import type { Context } from '../context.ts';
import { sweepLater } from '../erasure/erase.ts';
import type { Workbench } from '../workbench.ts';
import { keepSchedule, type BackupSchedule } from './scheduled-backups.ts';

const ROUND_MS = 60_000;
/** A backup that fails is not tried every round, since each try is logged. */
const AFTER_FAILURE_MS = 15 * 60_000;
const LEAST_FREE_BYTES = 1e9;

export class Caretaker {
  readonly #workbench: Workbench;
  readonly #schedule: BackupSchedule | undefined;
  readonly #tell: (problem: string) => void;
  #backupsAreWell = true;

  /** @param tell gets what the admin should read */
  constructor(workbench: Workbench, schedule: BackupSchedule | undefined, tell: (problem: string) => void) {
    this.#workbench = workbench;
    this.#schedule = schedule;
    this.#tell = tell;
  }

  /** A job goes on for whoever began it, and only as far as they may still do that. */
  async #resume(context: Context, { id: jobId, createdBy }: JobRow): Promise<void> {
    const token = randomBytes(32).toString('hex');
    context.writeQuietly(({ accounts }) => {
      const account = accounts.list().find(({ name }) => sameName(name, createdBy));
      if (account) accounts.putSession(digestOf(token), account.id, Date.now() + LONGEST_TRANSFER_MS);
    });
    try {
      await this.#workbench.answer({ token }, (own) => resumeJob(own, { jobId }));
    } finally {
      context.writeQuietly(({ accounts }) => accounts.endSession(digestOf(token), 0));
    }
  }

  /** One that cannot go on stays in the list of jobs. */
  resumeInterrupted(): void {
    const context = this.#workbench.unattended();
    for (const job of context.read((store) => store.jobs.list()))
      if (job.state === 'interrupted' && isResumable(job) && !('file' in job.input))
        this.#resume(context, job).catch(() => {});
  }

  async #round(): Promise<void> {
    const context = this.#workbench.unattended();
    await context.uploads.removeUntouchedSince(Date.now() - LONGEST_TRANSFER_MS);
    await context.inbox.removeAllBut(
      context.read((store) => store.erasure.inboxKeys()),
      Date.now() - 10 * ROUND_MS,
    );
    if (context.read((store) => store.erasure.isSweepDue() && !store.jobs.isUsingOriginals()))
      await sweepLater(context, {});
    const leftOut = this.#schedule && (await keepSchedule(context, this.#schedule));
    if (leftOut !== undefined) this.#backupsAreWell = leftOut === 0;
    if (leftOut) this.#tell(`The backup lacks ${count(leftOut, 'damaged file')}. "likeness verify" names them.`);
  }

  /** Answers when it is stopped. */
  async makeRounds(signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      let pause = Math.min(ROUND_MS, (this.#schedule?.everyHours ?? 1) * 3_600_000);
      try {
        await this.#round();
      } catch (error) {
        if (signal.aborted) return;
        pause = AFTER_FAILURE_MS;
        this.#backupsAreWell = false;
        if (codeOf(error) !== CANCELLED) this.#workbench.diagnostics.failure('a scheduled backup failed', error);
        this.#tell(`The scheduled backup was not made, and is tried again in 15 minutes. ${messageOf(error)}`);
      }
      await setTimeout(pause, undefined, { signal }).catch(() => {});
    }
  }

  /** Anybody may ask, so it says no more than which check fails. */
  async health(): Promise<Record<string, boolean>> {
    const passes = (check: (context: Context) => unknown): Promise<boolean> =>
      Promise.try(() => check(this.#workbench.unattended())).then(Boolean, () => false);
    return {
      database: await passes((context) => context.read((store) => store.accounts.any())),
      model: await passes(({ models }) => models.model()),
      disk: await passes(({ settings }) => freeBytesIn(settings.workspace) >= LEAST_FREE_BYTES),
      ...(this.#schedule && { backups: this.#backupsAreWell }),
    };
  }
}
