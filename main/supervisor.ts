import { constants, setPriority } from 'node:os';
import { join } from 'node:path';
import { createBirpc, type BirpcReturn } from 'birpc';
import { utilityProcess } from 'electron/main';
import type { Options } from '../app/services/shared/settings.ts';
import type { RemoteEngine } from './engine-process/handlers.ts';

type Engine = BirpcReturn<RemoteEngine>;

export interface Supervisor {
  /** Of whoever has signed in. It outlasts an engine process, and the page never sees it. */
  token?: string;
  /** Gives the engine process, starting it if it is not running. If it dies, the calls under way fail and no more. */
  engine: () => Engine;
  /** Makes one call in a process of its own, which yields the cores to searching, and gives its memory back after. */
  callInNewProcess: RemoteEngine['call'];
}

function fork(options: Options, serviceName: string, afterExit: string) {
  const script = join(import.meta.dirname, 'engine-process', 'index.js');
  const child = utilityProcess.fork(script, [JSON.stringify(options)], { serviceName });
  const api = createBirpc<RemoteEngine>(
    {},
    { post: (message) => child.postMessage(message), on: (receive) => child.on('message', receive), timeout: -1 },
  );
  child.once('exit', (code) => api.$close(new Error(`The engine stopped (code ${code})${afterExit}`)));
  return { child, api };
}

export function supervise(options: Options): Supervisor {
  let engine: Engine | undefined;

  function start(): Engine {
    const { child, api } = fork(options, 'Likeness engine', ' and starts again by itself. What was finished is kept.');
    child.once('exit', () => (engine = undefined));
    return api;
  }

  return {
    engine: () => (engine ??= start()),
    callInNewProcess(...call) {
      const { child, api } = fork(options, 'Likeness training', ' while training. Resume it to go on.');
      child.once('spawn', () => child.pid && setPriority(child.pid, constants.priority.PRIORITY_BELOW_NORMAL));
      return api.call(...call).finally(() => child.kill());
    },
  };
}
