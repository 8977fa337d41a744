import { once } from 'node:events';
import { createServer } from 'node:http';
import { onTestFinished } from 'vitest';

/** A local model host that serves ranges. `faults` holds, by file, one way to misbehave for each of the next requests. */
export async function modelHost(files, faults: Record<string, string[]> = {}) {
  const requests: { name: string; range?: string }[] = [];
  const server = createServer((request, response) => {
    const name = request.url!.split('/').at(-1)!;
    const fault = faults[name]?.shift();
    requests.push({ name, range: request.headers.range });
    if (fault === 'redirect') return response.writeHead(302, { location: `/moved/${name}` }).end();
    if (fault === 'forbidden' || !files[name]) return response.writeHead(403).end();

    const whole = fault === 'wrong' ? files[name].toReversed() : files[name];
    const start = fault === 'no-range' ? 0 : Number(/\d+/.exec(request.headers.range ?? '0')![0]);
    if (start >= whole.length) return response.writeHead(416).end();
    const range = start > 0 && { 'content-range': `bytes ${start}-${whole.length - 1}/${whole.length}` };
    response.writeHead(range ? 206 : 200, { 'content-length': whole.length - start, ...range });
    if (fault !== 'cut' && fault !== 'stall') return response.end(whole.subarray(start));
    return response.write(
      whole.subarray(start, whole.length >> 1),
      () => fault === 'cut' && setTimeout(() => response.destroy(), 200),
    );
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${(server.address() as any).port}`, requests };
}
