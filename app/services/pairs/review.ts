import { scoreOf } from '../../domain/embeddings.ts';
import { found } from '../../domain/errors.ts';
import type { Model } from '../../domain/models.ts';
import {
  doubtAbout,
  peopleOf,
  strangersAmong,
  type Label,
  type LabelledPair,
  type PairsSummary,
  type PairToLabel,
} from '../../domain/pairs.ts';
import type { CaseFace } from '../../domain/records.ts';
import { shuffled } from '../../domain/sampling.ts';
import type { Store } from '../../store/workspace.ts';
import { embeddingsOf } from '../embeddings.ts';
import type { Context } from '../workbench.ts';

const SAMPLES = 6;
const QUEUE = { ofEachSearch: 5, length: 200 };

/** The training set, with each face's embedding by the spot tower. */
export async function trainingSet(context: Context, model: Model) {
  const { faces, pairs } = context.read((store) => ({ faces: store.pairs.faces(), pairs: store.pairs.list() }));
  const ids = faces.map(({ faceId }) => faceId);
  const embeddings = await embeddingsOf(context, ids, model.towers.spot);
  return { faces, pairs, people: peopleOf(ids, pairs), embeddings: new Map(ids.map((id, i) => [id, embeddings[i]!])) };
}

function doubtsIn({ pairs, people, embeddings }: Awaited<ReturnType<typeof trainingSet>>) {
  const personOf = new Map(people.flatMap((faces, person) => faces.map((face) => [face, person])));
  const strangers = strangersAmong(people.map((faces) => faces.map((face) => embeddings.get(face)!)));
  return pairs.flatMap((pair) => {
    const score = scoreOf(embeddings.get(pair.idFace)!, embeddings.get(pair.spotFace)!);
    const doubt = doubtAbout(pair, score, personOf.get(pair.idFace) === personOf.get(pair.spotFace), strangers);
    return doubt ? { ...pair, doubt } : [];
  });
}

export async function summarisePairs(context: Context): Promise<PairsSummary> {
  const set = await trainingSet(context, await context.models.model());
  const labelled = (label: Label): number => set.pairs.filter((pair) => pair.label === label).length;
  return {
    people: set.people.length,
    photos: set.faces.length,
    same: labelled('same'),
    different: labelled('different'),
    doubtful: doubtsIn(set).length,
    samples: shuffled(set.people, 'samples')
      .slice(0, SAMPLES)
      .map((faces) => faces.at(-1)!),
  };
}

function named(store: Store, faceId: number): CaseFace {
  const face = found(store.faces.get(faceId), 'face');
  return { ...face, file: found(store.pairs.fileOf(faceId) ?? store.cases.anyFileName(face.sha256), 'face') };
}

/** The pairs whose labels look wrong, or the first candidates of searches, which have none. No score goes with them. */
export async function pairsToLabel(context: Context, queue: 'doubtful' | 'candidates'): Promise<PairToLabel[]> {
  const pairs =
    queue === 'doubtful'
      ? doubtsIn(await trainingSet(context, await context.models.model()))
      : context
          .read((store) => store.pairs.unlabelled(QUEUE.ofEachSearch, QUEUE.length))
          .map((pair) => ({ ...pair, label: null, doubt: null }));
  return context.read((store) =>
    pairs.map(({ idFace, spotFace, label, doubt }) => ({
      id: named(store, idFace),
      spot: named(store, spotFace),
      label,
      doubt,
    })),
  );
}

export function labelPair(context: Context, pair: Omit<LabelledPair, 'checked'>): void {
  if (pair.idFace === pair.spotFace) throw new Error('A pair takes two faces.');
  context.write((store, stamp) => {
    for (const face of [pair.idFace, pair.spotFace]) store.pairs.addFace(face, named(store, face).file);
    store.pairs.put({ ...pair, checked: true }, stamp);
  });
}
