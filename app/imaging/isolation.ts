// A decoder in WebAssembly has one heap, which a file can fill or leave corrupt, and a crash there ends its thread. So
// these decoders read one file at a time, in a thread that holds nothing else and is replaced after any failure.
import { once } from 'node:events';
import { extname } from 'node:path';
import { locks, threadId, Worker } from 'node:worker_threads';
import { MOST } from '../domain/shared/file-kinds.ts';
import { TOO_SLOW } from './failures.ts';
import type { ArgumentsOf, Reading, ResultOf } from './readings.ts';

export interface Request<Name extends Reading = Reading> {
  name: Name;
  args: ArgumentsOf<Name>;
}

let standing: Worker | undefined;

function start(): Worker {
  const thread = new Worker(new URL(`decoder-thread${extname(import.meta.url)}`, import.meta.url));
  // A decoder's own threads can also crash between files.
  return thread.on('error', () => (standing = standing === thread ? undefined : standing));
}

async function attempt<Name extends Reading>(request: Request<Name>): Promise<ResultOf<Name>> {
  const isFresh = !standing;
  const thread = (standing ??= start());
  const signal = AbortSignal.timeout(1000 * MOST.decodingSeconds);
  try {
    thread.ref();
    thread.postMessage(request, []);
    const [{ result, failure }] = await once(thread, 'message', { signal });
    if (failure !== undefined) throw new Error(failure);
    thread.unref();
    return result;
  } catch (error) {
    standing = undefined;
    await thread.terminate();
    // Only a failure on a fresh heap is surely this file's own.
    if (!isFresh) return attempt(request);
    throw signal.aborted ? new Error(TOO_SLOW) : error;
  }
}

export function readInIsolation<Name extends Reading>(name: Name, args: ArgumentsOf<Name>): Promise<ResultOf<Name>> {
  return locks.request(`decoder of ${threadId}`, () => attempt({ name, args }));
}
