import { z } from 'zod';
import type { CaseFace } from '../../../domain/cases/records.ts';
import { scoreOf } from '../../../domain/faces/embeddings.ts';
import type { Model } from '../../../domain/models/models.ts';
import { requireAsSeen } from '../../../domain/shared/edits.ts';
import { found } from '../../../domain/shared/errors.ts';
import { machineZone } from '../../../domain/shared/times.ts';
import { shuffled } from '../../../domain/statistics/sampling.ts';
import {
  doubtAbout,
  LABELS,
  peopleOf,
  QUEUES,
  strangersAmong,
  type Label,
  type LabelledPair,
  type PairsSummary,
  type PairToLabel,
  type Queue,
} from '../../../domain/training/pairs.ts';
import type { Store } from '../../../store/workspace.ts';
import { belongsTo } from '../../accounts/access.ts';
import type { Context } from '../../context.ts';
import { embeddingsOf } from '../../models/embeddings.ts';
import { defineCall } from '../../shared/call.ts';
import { ID, SEEN } from '../../shared/fields.ts';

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

export const summarisePairs = defineCall('administer', {}, async (context): Promise<PairsSummary> => {
  const set = await trainingSet(context, await context.models.model());
  const labelled = (label: Label): number => set.pairs.filter((pair) => pair.label === label).length;
  return {
    people: set.people.length,
    photos: set.faces.length,
    same: labelled('same'),
    different: labelled('different'),
    doubtful: doubtsIn(set).length,
    offers: context.read((store) => store.pairs.offers()).length,
    samples: shuffled(set.people, 'samples')
      .slice(0, SAMPLES)
      .map((faces) => faces.at(-1)!),
  };
});

/** A face that the actor may label: one in the training set, one on offer, or one of their own cases. */
function named(context: Context, store: Store, faceId: number): CaseFace {
  if (!store.pairs.holds(faceId)) context.permit('look', { faceId });
  const face = found(store.faces.get(faceId), 'face');
  const inCase = store.cases.fileName(store.cases.holding({ faceId })[0] ?? 0, face.sha256);
  return {
    ...face,
    origins: [],
    subject: null,
    subjectId: null,
    zone: machineZone(),
    marking: null,
    timeTyped: null,
    file: found(store.pairs.fileOf(faceId) ?? inCase, 'face'),
  };
}

type Waiting = Omit<LabelledPair, 'checked'> & { doubt: string | null };

async function waitingIn(context: Context, queue: Queue): Promise<Waiting[]> {
  if (queue === 'doubtful') return doubtsIn(await trainingSet(context, await context.models.model()));
  return context.read((store): Waiting[] => {
    if (queue === 'offers') {
      return store.pairs.offers().map((pair) => ({
        ...pair,
        doubt: `Peer reviewed as ${pair.label === 'same' ? 'a potential' : 'no'} candidate.`,
      }));
    }
    return store.pairs
      .unlabelled(context.actor.name, QUEUE.ofEachSearch, QUEUE.length)
      .filter(({ caseId }) => belongsTo(store, context.actor, caseId))
      .map((pair) => ({ ...pair, label: null, doubt: null }));
  });
}

/** The pairs whose labels look wrong, those on offer, or the first candidates of the lists that the actor has seen. */
export const pairsToLabel = defineCall(
  'administer',
  { queue: z.enum(QUEUES) },
  async (context, { queue }): Promise<PairToLabel[]> => {
    const pairs = await waitingIn(context, queue);
    return context.read((store) =>
      pairs.map(({ idFace, spotFace, label, doubt }) => ({
        id: named(context, store, idFace),
        spot: named(context, store, spotFace),
        label,
        doubt,
      })),
    );
  },
);

export const labelPair = defineCall(
  'administer',
  { idFace: ID, spotFace: ID, label: z.enum(LABELS).nullable(), seen: SEEN },
  (context, { seen, ...pair }) => {
    if (pair.idFace === pair.spotFace) throw new Error('A pair takes two faces.');
    context.write((store, stamp, log) => {
      const other = store.pairs.checked(pair.idFace, pair.spotFace);
      if (other && other.createdBy !== stamp.createdBy && other.label !== pair.label)
        requireAsSeen(other, seen, { label: `the label, by ${other.createdBy},` });
      for (const face of [pair.idFace, pair.spotFace]) store.pairs.addFace(face, named(context, store, face).file);
      store.pairs.put({ ...pair, checked: true }, stamp);
      log('pairs', { faces: [pair.idFace, pair.spotFace] });
    });
  },
);
