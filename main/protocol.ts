// Serves the page and its pictures. Pictures are asked for by a face's id or a frame's number, never by a path.
import { readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { protocol, type Session } from 'electron/main';
import { ORIGIN, SCHEME } from '../app/contract/index.ts';
import { VIEWS, type View } from '../app/domain/faces/faces.ts';
import type { Supervisor } from './supervisor.ts';

const PAGE_FOLDER = join(import.meta.dirname, '..', 'renderer');
const PAGE_TYPES: Record<string, string> = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css' };

const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

/** Electron takes this only before it is ready. */
export function registerScheme(): void {
  protocol.registerSchemesAsPrivileged([{ scheme: SCHEME, privileges: { standard: true, secure: true } }]);
}

function isView(name: string): name is View {
  return VIEWS.some((view) => view === name);
}

function respond(body: Uint8Array, type: string): Response {
  const headers = {
    'content-type': type,
    'content-security-policy': POLICY,
    'x-content-type-options': 'nosniff',
    'cache-control': 'no-store',
  };
  return new Response(new Uint8Array(body), { headers });
}

export function serve(session: Session, supervisor: Supervisor): void {
  function pictureAt(path: string): Promise<Blob> | undefined {
    const [, ...numbers] = /^\/frames\/(\d+)\/(\d+)\/(\d+)\/(\d+)$/.exec(path) ?? [];
    const [caseId, detectionId, stream, frame] = numbers.map(Number);
    if (caseId && detectionId && stream)
      return supervisor.call('framePicture', { caseId, detectionId, stream, frame: frame! });
    const [, id, view = ''] = /^\/faces\/(\d+)\/(\w+)$/.exec(path) ?? [];
    const kind = isView(view) || view === 'still' ? view : Number.parseInt(view);
    return Number.isNaN(kind) ? undefined : supervisor.call('picture', { id: Number(id), view: kind });
  }

  async function answer(path: string): Promise<Response> {
    const picture = await pictureAt(path);
    if (picture) return respond(await picture.bytes(), picture.type);
    const type = PAGE_TYPES[extname(path)];
    if (!type || !/^(\/assets)?\/[\w-]+\.\w+$/.test(path)) throw new Error('Not a part of the page.');
    return respond(await readFile(join(PAGE_FOLDER, path)), type);
  }
  session.protocol.handle(SCHEME, ({ url }) =>
    answer(url.replace(ORIGIN, '')).catch(() => new Response(null, { status: 404 })),
  );
}
