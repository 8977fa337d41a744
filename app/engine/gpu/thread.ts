// The entry of the one thread that talks to the GPU. Each worker that wants it sends a port.
import { parentPort, workerData, type MessagePort } from 'node:worker_threads';
import { connect, type Host } from './channel.ts';
import { GpuHost } from './host.ts';
import { providers } from './providers.ts';

const host = new GpuHost(providers(), workerData, (status) => parentPort!.postMessage(status));
const calls: Host = { offer: (offer) => host.offer(offer), run: (id, input) => host.run(id, input) };

parentPort!.on('message', (port: MessagePort | 'end') => {
  if (port === 'end') process.exit();
  else connect(port, calls);
});
