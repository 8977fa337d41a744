// A unit's server on loopback, in this process or as the real command, and seats for it.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { onTestFinished } from 'vitest';
import { Connection } from '../../app/contract/seat/connection.ts';
import { Seat } from '../../app/contract/seat/index.ts';
import { startServer } from '../../app/contract/server/index.ts';
import { codedError } from '../../app/domain/shared/errors.ts';
import { AS_FOR_WINDOW } from './client.ts';
import { ROOT } from './real.ts';
import { seededSite, site as bareSite } from './site.ts';
import { desk } from './team.ts';

export const STAFF = {
  admin: ['admin'],
  investigator: ['investigator'],
  first: ['analyst'],
  second: ['analyst'],
  outsider: ['investigator', 'analyst'],
};

/** A function that calls as a token's account, through a seat of its own. */
export function seatAt(address, token?) {
  const seat = new Seat(address);
  onTestFinished(() => seat.close());
  return (method, input = {}, signal?): Promise<any> => seat.call(token, method, input, signal);
}

/** The plain JSON interface, as a script has it. */
export function scriptAt(address) {
  const connection = new Connection(address);
  onTestFinished(() => connection.close());
  async function call(token, method, input = {}): Promise<any> {
    const init = { method: 'POST', body: JSON.stringify(input), headers: { 'content-type': 'application/json' } };
    const response = await connection.request(`/api/${method}`, token, init);
    if (!response.headers.get('content-type')?.includes('json')) {
      return response.headers.get('content-type')?.startsWith('image/') ? response.bytes() : response.body?.cancel();
    }
    const body: any = await response.json();
    if (!response.ok) throw Object.assign(codedError(body.message, body.code), { status: response.status });
    return body;
  }
  return { call, request: connection.request.bind(connection) };
}

export async function serveInProcess(site, options = {}) {
  const workbench = site.open({}, AS_FOR_WINDOW);
  const told: string[] = [];
  const server = await startServer(workbench, {
    host: '127.0.0.1',
    port: 0,
    tell: (text) => told.push(text),
    ...options,
  });
  let stopped;
  const stop = () => (stopped ??= server.stop());
  onTestFinished(stop);
  return { url: server.url, fingerprint: server.fingerprint, stop, told, workbench };
}

/** A served workspace with accounts. Each of `seats` calls as one of them. */
export async function unit(site = seededSite(), options = {}) {
  const made = desk(site);
  const { tokens } = await made.accounts(STAFF);
  const server = await serveInProcess(site, options);
  const seats: any = Object.fromEntries(Object.entries(tokens).map(([name, token]) => [name, seatAt(server, token)]));
  return { ...made, ...seats, server, tokens };
}

/** `likeness serve`, which can be killed and started again on its port. */
export async function serveCommand({ env }, ...args) {
  let child;
  let port = '0';
  let stderr = '';
  async function start() {
    child = spawn(process.execPath, [join(ROOT, 'bin/likeness'), 'serve', '--port', port, ...args], { env });
    child.stderr.on('data', (text) => (stderr += text));
    for await (const line of createInterface(child.stdout)) {
      const address = JSON.parse(line);
      ({ port } = new URL(address.url));
      return address;
    }
    throw new Error(stderr);
  }
  async function end(signal = 'SIGKILL') {
    if (child.exitCode !== null || child.signalCode) return child.exitCode;
    child.kill(signal);
    return (await once(child, 'exit'))[0];
  }
  onTestFinished(() => end());
  return { ...(await start()), start, end, stderr: () => stderr };
}

/** A computer with no models and no workspace, whose commands go to a server. */
export function seatSite({ url, fingerprint }, token?) {
  return bareSite({ LIKENESS_SERVER: url, LIKENESS_FINGERPRINT: fingerprint, ...(token && { LIKENESS_TOKEN: token }) });
}

/**
 * A line to a server that counts what goes each way.
 * @param cutsAt is told the counts, and says whether to cut every connection now
 */
export async function lineTo({ url, fingerprint }, cutsAt = (_counts) => false) {
  const counts = { up: 0, down: 0, cuts: 0 };
  const sockets = new Set<any>();
  const cut = () => sockets.forEach((socket) => socket.destroy());
  const proxy = createServer((near) => {
    const far = connect(Number(new URL(url).port), '127.0.0.1');
    for (const [from, to, way] of [
      [near, far, 'up'],
      [far, near, 'down'],
    ] as const) {
      sockets.add(from);
      from.on('error', () => {}).on('close', () => (sockets.delete(from), to.end()));
      from.setNoDelay().pipe(to);
      from.on('data', ({ length }) => {
        counts[way] += length;
        if (!cutsAt(counts)) return;
        counts.cuts++;
        cut();
      });
    }
  }).listen(0, '127.0.0.1');
  await once(proxy, 'listening');
  onTestFinished(() => (proxy.close(), cut()));
  return { url: `https://127.0.0.1:${(proxy.address() as any).port}`, fingerprint, counts };
}
