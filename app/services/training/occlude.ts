import { existsSync, globSync, statSync } from 'node:fs';
import { extname, join, relative, resolve } from 'node:path';
import pMap from 'p-map';
import type { Occluder, Pasting } from '../../domain/faces/occlusion.ts';
import { isRejection, receiptFor, type Receipt } from '../../domain/shared/receipts.ts';
import { writeDurably } from '../../formats/files/files.ts';
import { outsideWorkspaces } from '../../formats/files/outputs.ts';
import { listFiles, readSource } from '../../formats/files/sources.ts';
import { counter, defineJob } from '../jobs/define.ts';
import type { InputOf } from '../shared/call.ts';
import { PATH } from '../shared/grants.ts';
import { PASTING } from './fields.ts';

const FORMATS: Record<string, 'jpeg' | 'png' | 'webp' | 'tiff'> = {
  '.png': 'png',
  '.webp': 'webp',
  '.tif': 'tiff',
  '.tiff': 'tiff',
};

export function pastingFor({ cover, seed, templates }: InputOf<typeof PASTING>): Pasting {
  if (templates === undefined) return { cover, seed };
  const pictures = (kind: string): string[] =>
    globSync(`${kind}/*.{png,PNG}`, { cwd: templates })
      .map((name) => resolve(templates, name))
      .toSorted();
  const own = { sunglasses: pictures('sunglasses'), mask: pictures('masks') };
  if (own.sunglasses.length + own.mask.length === 0)
    throw new Error(`${templates} has no PNG in a subfolder named sunglasses or masks.`);
  return { cover, seed, own };
}

export type Copy = Receipt & { copy: string | null; occluders: (Occluder | 'none')[] };

/** Writes a copy of each image that shows a face, under the same relative path, with occluders pasted on. */
export const occludeFolder = defineJob(
  { kind: 'occlusion' },
  'administer',
  { ...PASTING, folder: PATH, output: PATH },
  async (context, request, job): Promise<Copy[]> => {
    const folder = resolve(request.folder);
    const output = outsideWorkspaces(request.output);
    if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) throw new Error(`${folder} is not a folder.`);
    const pasting = pastingFor(request);
    const detector = await context.models.detector();
    const jobs = (await listFiles([folder])).map((file) => ({ file, copy: join(output, relative(folder, file)) }));
    const taken = jobs.find(({ copy }) => existsSync(copy));
    if (taken)
      throw new Error(`${taken.copy} exists already, and no file is ever overwritten. Choose a new output folder.`);

    let done = 0;
    return pMap(
      jobs,
      async ({ file, copy }): Promise<Copy> => {
        const bytes = await readSource(file);
        const format = FORMATS[extname(file).toLowerCase()] ?? 'jpeg';
        const outcome = isRejection(bytes)
          ? bytes
          : await context.engine.run('occlude', { bytes, detector, pasting, format });
        counter(job)(++done, jobs.length);
        if (isRejection(outcome)) return { ...receiptFor(file, outcome), copy: null, occluders: [] };
        const { caveat, occluders } = outcome;
        if (occluders.length > 0) await writeDurably(copy, outcome.copy);
        return {
          ...receiptFor(file, { caveat, faces: occluders.length }),
          copy: occluders.length > 0 ? copy : null,
          occluders,
        };
      },
      { concurrency: context.engine.capacity },
    );
  },
);
