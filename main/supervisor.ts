import { join } from 'node:path';
import { createBirpc, type BirpcReturn } from 'birpc';
import { utilityProcess } from 'electron/main';
import type { Options } from '../app/services/settings.ts';
import type { EngineApi } from './engine-process/handlers.ts';

export type Supervisor = () => BirpcReturn<EngineApi>;

/** Gives the engine process, starting it if it is not running. If it dies, the calls under way fail and no more. */
export function supervise(options: Options): Supervisor {
  let engine: BirpcReturn<EngineApi> | undefined;

  function start(): BirpcReturn<EngineApi> {
    const script = join(import.meta.dirname, 'engine-process', 'index.js');
    const child = utilityProcess.fork(script, [JSON.stringify(options)], { serviceName: 'Likeness engine' });
    const started = createBirpc<EngineApi>(
      {},
      { post: (message) => child.postMessage(message), on: (receive) => child.on('message', receive), timeout: -1 },
    );
    child.once('exit', (code) => {
      engine = undefined;
      started.$close(
        new Error(`The engine stopped (code ${code}) and starts again by itself. What was finished is kept.`),
      );
    });
    return started;
  }

  return () => (engine ??= start());
}
