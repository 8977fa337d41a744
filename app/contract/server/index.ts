// A workspace served over HTTPS.
import { isIPv6 } from 'node:net';
import { hostname } from 'node:os';
import { setTimeout } from 'node:timers/promises';
import Fastify, { type FastifyError } from 'fastify';
import { CANCELLED, codedError, codeOf } from '../../domain/shared/errors.ts';
import { HEADERS, type ServerAddress } from '../../domain/shared/seats.ts';
import { Caretaker } from '../../services/serving/caretaker.ts';
import { certificateFor, type CertificateFiles } from '../../services/serving/certificate.ts';
import { checkSchedule, type BackupSchedule } from '../../services/serving/scheduled-backups.ts';
import { VERSION } from '../../services/shared/settings.ts';
import type { Workbench } from '../../services/workbench.ts';
import { forTheUser } from '../router.ts';
import { addCallRoutes, STATUSES } from './call-routes.ts';
import { addFileRoutes } from './file-routes.ts';
import { describeApi } from './openapi.ts';
import { limitConnections, LIMITS, refuse, refuseOtherVersion } from './requests.ts';

export { newBackupKey } from '../../services/serving/scheduled-backups.ts';

/** How long a stop lets the calls under way finish. Longer ones are jobs, which stop at their next step. */
const GRACE_MS = 500;

const NOT_LISTENING: Record<string, string> = {
  EADDRINUSE: 'Another program listens there. Stop it, or give another --port.',
  EACCES: 'This user may not listen on that port. Give a --port above 1023.',
  EADDRNOTAVAIL: 'That is not an address of this machine.',
  ENOTFOUND: 'There is no such host.',
};

export interface ServerOptions {
  host: string;
  port: number;
  certificate?: CertificateFiles;
  backups?: BackupSchedule;
  /** Gets what the admin should read. */
  tell: (problem: string) => void;
}

export interface Server extends ServerAddress {
  /** Answers once all is stored. The jobs that it stops go on at the next start. */
  stop(): Promise<void>;
}

function appFor(workbench: Workbench, caretaker: Caretaker, tls: Record<'cert' | 'key', string>) {
  const { silenceMs } = LIMITS;
  const app = Fastify({
    https: {
      ...tls,
      minVersion: 'TLSv1.3',
      handshakeTimeout: silenceMs,
      headersTimeout: silenceMs,
      connectionsCheckingInterval: 2000,
      keepAlive: true,
      keepAliveInitialDelay: silenceMs,
    },
    forceCloseConnections: true,
  });
  limitConnections(app.server);
  app.addHook('onRequest', async (request, reply) => {
    reply.headers({ [HEADERS.version]: VERSION, 'cache-control': 'no-store', 'x-content-type-options': 'nosniff' });
    // Once a request has come whole, its answer may take as long as its job does.
    request.raw.setTimeout(silenceMs, () => request.socket.destroy());
    reply.raw.on('timeout', () => {});
    return refuseOtherVersion(request, reply);
  });
  app.setErrorHandler((error: FastifyError, _, reply) => {
    workbench.diagnostics.failure('a request failed', error);
    const { code, message } = forTheUser('request', error);
    return refuse(reply, STATUSES[code] ?? error.statusCode ?? 400, message, code);
  });
  app.setNotFoundHandler((_, reply) =>
    refuse(reply, 404, 'There is nothing here. A call is a POST, and /openapi.json lists them.'),
  );
  app.get('/health', async (_, reply) => {
    const checks = await caretaker.health();
    const ok = Object.values(checks).every(Boolean);
    return reply.code(ok ? 200 : 503).send({ ok, version: VERSION, checks });
  });
  let description: Promise<object> | undefined;
  app.get('/openapi.json', () => (description ??= describeApi()));
  for (const addRoutes of [addCallRoutes, addFileRoutes]) app.register(async (scope) => addRoutes(scope, workbench));
  return app;
}

export async function startServer(workbench: Workbench, options: ServerOptions): Promise<Server> {
  const { host, port, backups, tell } = options;
  const context = workbench.unattended();
  const { workspace } = context.settings;
  if (!context.read((store) => store.accounts.any()))
    throw new Error(
      `A server needs accounts, and ${workspace} has none. Add the first with "likeness accounts add NAME --roles admin".`,
    );
  if (backups) await checkSchedule(backups);
  const { fingerprint, ...tls } = await certificateFor(workspace, host, options.certificate);
  const caretaker = new Caretaker(workbench, backups, tell);
  const app = appFor(workbench, caretaker, tls);
  const origin = await app.listen({ host, port }).catch((error: Error) => {
    throw new Error(
      `Likeness cannot listen on ${host}, port ${port}. ${NOT_LISTENING[codeOf(error)] ?? error.message}`,
    );
  });

  caretaker.resumeInterrupted();
  const stopping = new AbortController();
  const rounds = caretaker.makeRounds(stopping.signal);
  const name = ['0.0.0.0', '::'].includes(host) ? hostname() : isIPv6(host) ? `[${host}]` : host;
  return {
    url: `https://${name}:${new URL(origin).port || 443}`,
    fingerprint,
    async stop() {
      stopping.abort();
      app.server.close();
      await setTimeout(GRACE_MS);
      await app.close();
      await workbench.jobs.interrupt(codedError('The server was stopped.', CANCELLED));
      await rounds;
    },
  };
}
