// The entry of the thread that isolation.ts starts.
import { parentPort } from 'node:worker_threads';
import { messageOf } from '../domain/shared/errors.ts';
import type { Request } from './isolation.ts';
import { readHere } from './readings.ts';

const port = parentPort!;

function fail(error: unknown): void {
  port.postMessage({ failure: messageOf(error) }, []);
}

async function answer({ name, args }: Request): Promise<void> {
  const result = await readHere(name, args);
  const pixels = typeof result === 'object' && 'data' in result ? result.data.buffer : undefined;
  port.postMessage({ result }, pixels instanceof ArrayBuffer ? [pixels] : []);
}

port.on('message', (request: Request) => void answer(request).catch(fail));
// A crash in one of libvips's threads arrives so. Left to end this thread, it would shut libvips down on a broken heap.
process.on('uncaughtException', fail);
