// Starts the engine's processes, and makes the window's calls.
import { constants, setPriority } from 'node:os';
import { join } from 'node:path';
import { ConnectionClosedError, MalformedResponseError } from '@orpc/client';
import { RPCLink } from '@orpc/client/message-port';
import { createBirpc, type BirpcReturn } from 'birpc';
import { MessageChannelMain, utilityProcess, type UtilityProcess } from 'electron';
import type { Input, Method, Results } from '../app/contract/calls.ts';
import type { DiagnosticLog } from '../app/contract/machine.ts';
import type { Selection } from '../app/contract/over-port.ts';
import { codedError, PROCESS_ENDED } from '../app/domain/shared/errors.ts';
import { replyOf, unwrap, type Reply } from '../app/domain/shared/reply.ts';
import type { EngineProcess, MainProcess } from './engine-process.ts';
import { Places } from './places.ts';

const ENGINE_STOPPED = 'The engine stopped, and starts again by itself. What was finished is kept.';

export class Supervisor {
  /** Of whoever has signed in. It outlasts an engine process, and the page never sees it. */
  token?: string;
  readonly #places: Places;
  readonly #diagnostics: DiagnosticLog;
  #engine?: { child: UtilityProcess; control: BirpcReturn<EngineProcess, MainProcess>; link: RPCLink<object> };

  constructor(places: Places, diagnostics: DiagnosticLog) {
    this.#places = places;
    this.#diagnostics = diagnostics;
  }

  #fork(serviceName: string, afterExit: string) {
    const child = utilityProcess.fork(
      join(import.meta.dirname, 'engine-process.js'),
      [JSON.stringify(this.#places.engineStart())],
      {
        serviceName,
      },
    );
    const control = createBirpc<EngineProcess, MainProcess>(
      { runInNewProcess: (token, jobId) => this.#runInNewProcess(token, jobId) },
      { post: (message) => child.postMessage(message), on: (receive) => child.on('message', receive), timeout: -1 },
    );
    child.once('exit', (code) => {
      this.#diagnostics.note(`${serviceName} ended`, { code });
      control.$close(codedError(afterExit, PROCESS_ENDED));
    });
    return { child, control };
  }

  /** That process yields the cores to searching, and gives its memory back when the job ends. */
  #runInNewProcess(token: string | undefined, jobId: number): Promise<Reply<unknown>> {
    const { child, control } = this.#fork('Likeness job', 'The process of a job stopped. Resume the job to go on.');
    child.once('spawn', () => child.pid && setPriority(child.pid, constants.priority.PRIORITY_BELOW_NORMAL));
    return replyOf(() => unwrap(control.takeOver(token, jobId))).finally(() => child.kill());
  }

  /** If the engine process dies, the calls under way fail, and the next call starts another. */
  #running() {
    if (this.#engine) return this.#engine;
    const { child, control } = this.#fork('Likeness engine', ENGINE_STOPPED);
    const { port1: port, port2 } = new MessageChannelMain();
    child.postMessage(null, [port2]);
    const engine = {
      child,
      control,
      link: new RPCLink<object>({ port, headers: () => ({ authorization: this.token }) }),
    };
    const forget = (): void => {
      if (this.#engine === engine) this.#engine = undefined;
    };
    child.once('exit', forget);
    port.once('close', forget).start();
    return (this.#engine = engine);
  }

  call<M extends Method>(method: M, input: Input<M>, signal?: AbortSignal): Promise<Results[M]>;
  /** For what the page sends, which the engine checks. */
  call(method: string, input: unknown): Promise<unknown>;
  async call(method: string, input: unknown, signal?: AbortSignal): Promise<unknown> {
    return this.#running()
      .link.call([method], input, { signal, context: {} })
      .catch((error: unknown) => {
        if (error instanceof MalformedResponseError) throw new Error('There is no such call.');
        throw error instanceof ConnectionClosedError ? new Error(ENGINE_STOPPED) : error;
      });
  }

  /** Ends the engine and the session. Work that is under way in it can be resumed later. */
  async stop(): Promise<void> {
    if (!this.#engine) return;
    // A server that cannot be reached ends the session by its idle lock.
    if (this.token) await this.call('signOut', {}, AbortSignal.timeout(2000)).catch(() => {});
    this.#engine?.child.kill();
    this.#engine = this.token = undefined;
  }

  grant(selection: Selection): Promise<string> {
    return this.#running().control.grant(selection);
  }
}
