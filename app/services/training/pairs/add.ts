import { pMapIterable } from 'p-map';
import { mainFace } from '../../../domain/faces/faces.ts';
import { isRejection } from '../../../domain/shared/receipts.ts';
import { count } from '../../../domain/shared/wording.ts';
import { MOST_PHOTOS, type LabelledPair, type PairsAdded } from '../../../domain/training/pairs.ts';
import { PAIR_SOURCE, readPairSource, type PairSource } from '../../../formats/datasets/pair-sources.ts';
import type { Context, Progress } from '../../context.ts';
import { readPicture } from '../../imports/classify-file.ts';
import { ImageAnalyser } from '../../imports/image-analyser.ts';
import { saveAnalysis } from '../../imports/save-result.ts';
import { counter, defineJob } from '../../jobs/define.ts';
import { inBatches } from '../../shared/batches.ts';
import { listedPath } from '../../shared/file-fields.ts';
import { listGiven, locateGiven, type Lister } from '../../shared/given-files.ts';

const PAIRS: Lister<PairSource> = {
  list: ([path = '']) => readPairSource(path),
  schema: PAIR_SOURCE,
  filesOf: ({ people, pairs }) => [...new Set([...people.flat(), ...pairs.flatMap(({ id, spot }) => [id, spot])])],
};

/**
 * Each file's main face, or why it has none.
 * @param stored is given the SHA-256 of each file that is stored
 */
async function facesIn(
  context: Context,
  files: string[],
  stored: string[],
  onProgress?: Progress,
): Promise<Map<string, number | string>> {
  const model = await context.models.model();
  const analyser = new ImageAnalyser(context, model, 'spot');
  async function analyse(file: string) {
    const path = locateGiven(context, file);
    const picture = typeof path === 'string' ? await readPicture(path) : path;
    return { file, contents: isRejection(picture) ? picture : await analyser.analyse(picture) };
  }
  const analysed = pMapIterable(files, analyse, { concurrency: context.engine.capacity });
  const faces = new Map<string, number | string>();
  for await (const batch of inBatches(analysed)) {
    context.write((store) => {
      for (const { file, contents } of batch) {
        const found = isRejection(contents)
          ? []
          : saveAnalysis(context, store, model, 'spot', contents).faces.filter(({ ghost }) => !ghost);
        if (!isRejection(contents)) stored.push(contents.sha256);
        const face = found[0] && mainFace(found, found[0].image);
        faces.set(file, face?.id ?? (isRejection(contents) ? contents.reason : 'No face was found.'));
      }
    });
    onProgress?.(faces.size, files.length);
  }
  return faces;
}

function resolved(source: PairSource, faces: Map<string, number | string>) {
  const problems = [...source.problems];
  const photos = new Map<number, string>();
  const pairs = new Map<string, Omit<LabelledPair, 'checked'> & { row?: number }>();
  const faceOf = (file: string, place = ''): number[] => {
    const face = faces.get(file)!;
    if (typeof face === 'number') return [face];
    problems.push(`${place}${file}: ${face}`);
    return [];
  };

  for (const files of source.people) {
    const own = new Map(files.flatMap((file) => faceOf(file).map((face) => [face, file] as const)));
    for (const [face, file] of own) photos.set(face, file);
    const [idFace = 0, ...spots] = own.keys();
    for (const spotFace of spots) pairs.set(`${idFace} ${spotFace}`, { idFace, spotFace, label: 'same' });
  }
  for (const { row, id, spot, label } of source.pairs) {
    const [idFace, spotFace] = [id, spot].flatMap((file) => faceOf(file, `Row ${row}: `));
    if (!idFace || !spotFace) continue;
    const key = `${Math.min(idFace, spotFace)} ${Math.max(idFace, spotFace)}`;
    const earlier = pairs.get(key);
    if (idFace === spotFace) problems.push(`Row ${row}: Its two photos are the same file.`);
    else if (earlier && earlier.label !== label) {
      problems.push(`Row ${row}: Row ${earlier.row} gives this pair the other label, so it is set aside.`);
      earlier.label = null;
    } else {
      photos.set(idFace, id).set(spotFace, spot);
      pairs.set(key, { idFace, spotFace, label, row });
    }
  }
  problems.sort(new Intl.Collator('en', { numeric: true }).compare);
  return { problems, photos, pairs: [...pairs.values()] };
}

/** Copies a folder's or a sheet's photos into the workspace and adds its pairs. Doing so again changes nothing. */
export const addPairs = defineJob(
  { kind: 'pairs' },
  'administer',
  { source: listedPath(PAIRS) },
  async (context, { source: path }, job): Promise<PairsAdded> => {
    const source = await listGiven(context, PAIRS, [path]);
    const files = PAIRS.filesOf(source);
    const held = context.read((store) => store.pairs.faces().map(({ file }) => file));
    const total = new Set([...held, ...files]).size;
    if (total > MOST_PHOTOS) {
      throw new Error(
        `That would make ${count(total, 'training photo')}; the limit is ${MOST_PHOTOS.toLocaleString('en')}.`,
      );
    }
    return context.withStaging(async () => {
      const stored: string[] = [];
      try {
        const { problems, photos, pairs } = resolved(source, await facesIn(context, files, stored, counter(job)));
        if (photos.size === 0) throw new Error(`Nothing in ${path} can be used. ${problems[0]}`);
        context.write((store, stamp, log) => {
          log('pairs', { photos: photos.size, pairs: pairs.length });
          for (const [face, file] of photos) store.pairs.addFace(face, file);
          for (const pair of pairs) store.pairs.put({ ...pair, checked: false }, stamp);
        });
        return { photos: photos.size, pairs: pairs.filter(({ label }) => label).length, problems };
      } finally {
        // A photo that did not join the set is in no list, so nobody could erase it later.
        for (const sha256 of context.write((store) => store.erasure.dropIfUnheld(stored)))
          await context.originals.remove(sha256);
      }
    });
  },
);
