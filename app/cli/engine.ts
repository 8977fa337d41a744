// What answers a command's calls: an engine in this process, or a unit's server.
import type { Command } from 'commander';
import type { Client } from '../contract/calls.ts';
import { clientOf, openWorkbench } from '../contract/in-process.ts';
import { DiagnosticLog, resolveSettings, serverIn, type Options } from '../contract/machine.ts';
import { isUnderWay } from '../domain/jobs/jobs.ts';
import { CANCELLED, codedError, messageOf } from '../domain/shared/errors.ts';
import type { ServerAddress } from '../domain/shared/seats.ts';
import { newProcessFor } from './new-process.ts';
import { note } from './output.ts';

export interface Engine {
  as(token: string | undefined): Client;
  /** What Ctrl+C leaves, if that is not plain. */
  parting?: string;
  /** Stops this command's jobs at their next step. */
  stopJobs(calls: Client): Promise<void>;
  close(): Promise<void>;
}

export async function workbenchFor(command: Command, isServer = false) {
  const settings = resolveSettings(command.optsWithGlobals<Options>());
  const host = {
    isCommandLine: !isServer,
    isServer,
    fetch,
    runInNewProcess: newProcessFor(command, settings.workspace),
  };
  const workbench = await Promise.try(openWorkbench, settings, host).catch((error: unknown) => {
    new DiagnosticLog(settings.logs).failure('the workspace did not open', error);
    throw error;
  });
  process.on('uncaughtExceptionMonitor', (error) => workbench.diagnostics.failure('the command crashed', error));
  return workbench;
}

async function ownEngine(command: Command): Promise<Engine> {
  const workbench = await workbenchFor(command);
  return {
    as: (token) => clientOf({ workbench, token }),
    stopJobs: () => workbench.jobs.close(codedError('Stopped. The same command goes on from there.', CANCELLED)),
    close() {
      const device = workbench.gpuStatus();
      if (device?.failed) note(device.note!);
      return workbench.close();
    },
  };
}

async function seatAt(address: ServerAddress): Promise<Engine> {
  const seat = new (await import('../contract/seat/index.ts')).Seat(address);
  return {
    as: (token) => seat.as(token),
    parting:
      'Work that the server had begun goes on there. "likeness jobs list" shows it, and "likeness jobs cancel" stops it.',
    async stopJobs(calls) {
      for (const job of await calls.listJobs({}))
        if (job.here && isUnderWay(job)) await calls.cancelJob({ jobId: job.id });
    },
    close: () => seat.close(),
  };
}

export function engineFor(command: Command): Promise<Engine> {
  let address;
  try {
    address = serverIn(command.optsWithGlobals<Options>());
  } catch (error) {
    command.error(`error: ${messageOf(error)}`);
  }
  return address ? seatAt(address) : ownEngine(command);
}
