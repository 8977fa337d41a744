// The bytes of uploads and downloads, which pass as streams.
import { Readable } from 'node:stream';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { z } from 'zod';
import type { Caller } from '../../services/context.ts';
import { download, uploadIn } from '../../services/transfers/offers.ts';
import type { Workbench } from '../../services/workbench.ts';
import { callerOf, refuseLargeBody } from './requests.ts';

const PLACE = z.object({ offset: z.coerce.number().int().nonnegative().default(0) });
const CHECK_MS = 500;

type Route<Name extends string> = { Params: Record<'handle' | Name, string> };

export function addFileRoutes(app: FastifyInstance, workbench: Workbench): void {
  /** A transfer is cut off once its session has been ended, as when its account is disabled. */
  function follow(request: FastifyRequest, handle: string, response: NodeJS.EventEmitter): Caller {
    const caller = workbench.transfers.callerOf(callerOf(request), [handle]);
    const timer = setInterval(() => workbench.isSignedIn(caller) || request.socket.destroy(), CHECK_MS);
    response.once('close', () => clearInterval(timer));
    return caller;
  }

  app.removeAllContentTypeParsers();
  app.addContentTypeParser('*', (_, __, done) => done(null));

  app.put<Route<'sha256'>>('/api/uploads/:handle/:sha256', async (request, reply) => {
    const { handle, sha256 } = request.params;
    const { offset } = PLACE.parse(request.query);
    return workbench.answer(follow(request, handle, reply.raw), async (context) => {
      const upload = uploadIn(context, handle, sha256);
      const refusal = refuseLargeBody(request, reply, upload.bytes - offset);
      if (refusal) return refusal;
      await context.uploads.append(upload, offset, request.raw.iterator({ destroyOnReturn: false }));
      return reply.code(204).send();
    });
  });

  app.get<Route<'index'>>('/api/downloads/:handle/:index', async (request, reply) => {
    const { handle, index } = request.params;
    const { offset } = PLACE.parse(request.query);
    const { bytes, chunks } = await workbench.answer(follow(request, handle, reply.raw), (context) =>
      download(context, handle, Number(index), offset),
    );
    return reply.type('application/octet-stream').header('content-length', bytes).send(Readable.from(chunks));
  });

  app.delete<Route<never>>('/api/downloads/:handle', async (request, reply) => {
    const { handle } = request.params;
    if (workbench.transfers.find(callerOf(request), handle)) await workbench.transfers.end(handle);
    return reply.code(204).send();
  });
}
