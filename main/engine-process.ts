// The utility process that holds the workbench, so that neither slow work nor a crash in native code reaches the window.
// For a seat it passes the calls on to the server instead.
// Calls come over a port of their own. This channel carries what only the main process may ask.
import { createBirpc } from 'birpc';
import { net } from 'electron';
import { resolveSettings } from '../app/contract/machine.ts';
import { grant, openWorkbench, relayOn, serveOn, type Workbench } from '../app/contract/over-port.ts';
import type { Places } from './places.ts';
import { replyOf, type Reply } from '../app/domain/shared/reply.ts';

export interface MainProcess {
  runInNewProcess(token: string | undefined, jobId: number): Promise<Reply<unknown>>;
}

const { options, server }: ReturnType<Places['engineStart']> = JSON.parse(process.argv[2]!);
let workbench: Workbench | undefined;

function open(): Workbench {
  return (workbench ??= openWorkbench(resolveSettings(options), {
    isCommandLine: false,
    // Chromium's fetch follows the system's proxy and certificates.
    fetch: (url, init) => net.fetch(url, init),
    runInNewProcess: (token, jobId) => main.runInNewProcess(token, jobId),
  }));
}

const offered = {
  grant,
  takeOver: (token: string | undefined, jobId: number): Promise<Reply<unknown>> =>
    replyOf(() => open().as(token)((context) => context.jobs.takeOver(context, jobId))),
};

export type EngineProcess = typeof offered;

const main = createBirpc<MainProcess, EngineProcess>(offered, {
  post: (message) => process.parentPort.postMessage(message),
  on: (receive) =>
    process.parentPort.on('message', ({ data, ports: [port] }) => {
      if (!port) return receive(data);
      // Calls wait in the port until it is started.
      void Promise.try(() => (server ? relayOn(port, server) : serveOn(port, open))).then(() => port.start());
    }),
  timeout: -1,
});

process.on('uncaughtExceptionMonitor', (error) => workbench?.diagnostics.failure('the engine crashed', error));
