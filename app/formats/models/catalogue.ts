import { readFileSync } from 'node:fs';
import { z } from 'zod';
import { ARCHITECTURES, WEIGHT_FORMATS } from '../../domain/models/models.ts';

const fileName = z.string().regex(/^\w[\w.-]*$/);
const sha256 = z.string().regex(/^[0-9a-f]{64}$/);

const pinnedFile = z.object({ name: fileName, sha256, bytes: z.int().optional() });

export const licence = z.object({ name: z.string(), terms: z.string(), url: z.url(), researchOnly: z.boolean() });
export const preprocessing = z.object({
  channels: z.enum(['rgb', 'bgr']),
  mean: z.number(),
  deviation: z.number().positive(),
});

const entry = z.object({
  name: fileName,
  title: z.string(),
  architecture: z.enum(ARCHITECTURES),
  accuracy: z.string(),
  tested: z.boolean(),
  megabytes: z.number(),
  /** Of its weights as floats, where their file is packed smaller. */
  loadedMegabytes: z.number().optional(),
  /** An older file of a recogniser that has another entry. It is installed only by its name. */
  superseded: z.boolean().optional(),
  licence,
  preprocessing,
  /** A detector whose own landmarks are to be kept. */
  unrefined: z.boolean().optional(),
  format: z.enum(WEIGHT_FORMATS),
  /** As published, each with the addresses to try. */
  files: z.array(pinnedFile.extend({ urls: z.array(z.url()) })).min(1),
  /** Of another format: the known ONNX conversions of the same weights. The first is the one that installing makes. */
  conversions: z.array(pinnedFile).default([]),
});

export type CatalogueEntry = z.infer<typeof entry>;
export type PinnedFile = z.infer<typeof pinnedFile>;

export function readJson<T>(path: string, schema: z.ZodType<T>): T {
  const result = schema.safeParse(JSON.parse(readFileSync(path, 'utf8')));
  if (!result.success) throw new Error(`${path} is not valid.\n${z.prettifyError(result.error)}`);
  return result.data;
}

export function readCatalogue(path: string): CatalogueEntry[] {
  return readJson(path, z.array(entry));
}
