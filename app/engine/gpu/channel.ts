import type { MessagePort } from 'node:worker_threads';
import { createBirpc, type BirpcReturn } from 'birpc';
import type { GpuHost } from './host.ts';

export type Host = Pick<GpuHost, 'offer' | 'run'>;

/** One end of the line between a worker and the GPU's thread. When either ends, calls under way fail. */
export function connect<Remote extends object>(port: MessagePort, own: Partial<Host> = {}): BirpcReturn<Remote> {
  const remote = createBirpc<Remote>(own, {
    post: (message) => port.postMessage(message),
    on: (receive) => port.on('message', receive),
    timeout: -1,
  });
  port.once('close', () => remote.$close());
  return remote;
}
