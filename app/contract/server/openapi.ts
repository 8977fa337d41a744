// The description by which other programs script a server. It is made from the calls' own schemas.
import { OpenAPIGenerator } from '@orpc/openapi';
import { VERSION } from '../../services/shared/settings.ts';
import { SERVED } from './router.ts';

const BYTES = { 'application/octet-stream': {} };

function inPath(name: string, type: 'string' | 'integer' = 'string') {
  return { name, in: 'path', required: true, schema: { type } } as const;
}

const OFFSET = { name: 'offset', in: 'query', schema: { type: 'integer', minimum: 0, default: 0 } } as const;

export function describeApi() {
  return new OpenAPIGenerator().generate(SERVED, {
    version: '3.1.1',
    base: {
      info: {
        title: 'Likeness',
        version: VERSION,
        description: 'Scores are leads, never identifications. A failed call answers with a `code` and a `message`.',
      },
      servers: [{ url: '/api' }],
      security: [{ token: [] }],
      components: { securitySchemes: { token: { type: 'http', scheme: 'bearer', description: 'From issueToken.' } } },
      paths: {
        '/uploads/{handle}/{sha256}': {
          put: {
            operationId: 'upload',
            description: 'Sends a file that offerFiles has wanted, from the offset that it named.',
            parameters: [inPath('handle'), inPath('sha256'), OFFSET],
            requestBody: { content: BYTES },
            responses: { 204: { description: 'The bytes are on the disk.' } },
          },
        },
        '/downloads/{handle}/{index}': {
          get: {
            operationId: 'download',
            description: 'Fetches what a call wrote. The index is 0, or 1 for the PDF of a validation.',
            parameters: [inPath('handle'), inPath('index', 'integer'), OFFSET],
            responses: { 200: { description: 'The file.', content: BYTES } },
          },
        },
        '/downloads/{handle}': {
          delete: {
            operationId: 'endDownload',
            description: 'Removes what a call wrote from the server.',
            parameters: [inPath('handle')],
            responses: { 204: { description: 'It is gone.' } },
          },
        },
      },
    },
  });
}
