// The paper's Table 1: how alike different people look, with and without sunglasses.
import { scoreOf } from '../../../domain/faces/embeddings.ts';
import { treatmentFor } from '../../../domain/faces/occlusion.ts';
import { shuffled } from '../../../domain/statistics/sampling.ts';
import { readPeople } from '../../../formats/datasets/people.ts';
import type { Context, Progress } from '../../context.ts';
import { counter, defineJob } from '../../jobs/define.ts';
import { embedFiles, type Embedded, type Located } from '../../models/embed-files.ts';
import { PLACES, runExperiment, type Findings } from './report.ts';

const MOST_PAIRS = 5000;
const BIN = 0.025;

function density(scores: number[]): [number, number][] {
  const bins = [...Map.groupBy(scores, (score) => Math.round(score / BIN))].toSorted(([p], [q]) => p - q);
  return bins.map(([bin, { length }]) => [bin * BIN, length / scores.length / BIN]);
}

async function measure(context: Context, folder: string, onProgress?: Progress): Promise<Findings> {
  const model = await context.models.forThePaper();
  const photos = (await readPeople(folder, 'test')).flatMap(({ name, images }) =>
    images.map((file) => ({ name, file })),
  );
  const dealt = shuffled(photos, 'random matching');
  const pairs = dealt
    .flatMap((a, i) =>
      i % 2 === 0 && dealt[i + 1] && dealt[i + 1]!.name !== a.name ? [[a.file, dealt[i + 1]!.file]] : [],
    )
    .slice(0, MOST_PAIRS);

  // All of these are spots, so both sides go through the spot tower.
  const towers: typeof model.towers = { id: model.towers.spot, spot: model.towers.spot };
  const located: Located = new Map();
  const reading = { pick: 'central', treatment: treatmentFor('sunglasses'), located } as const;
  const { id: scene, spot: glass } = await embedFiles(
    context,
    { ...model, towers },
    { id: pairs.flat(), spot: pairs.flat() },
    reading,
    onProgress,
  );
  const between = (first: Embedded[], second: Embedded[]): number[] =>
    pairs.flatMap((_, i) => {
      const a = first[2 * i]!.embedding;
      const b = second[2 * i + 1]!.embedding;
      return a && b ? scoreOf(a, b) : [];
    });
  const groups = Object.entries({
    'scene–scene': between(scene, scene),
    'glass–glass': between(glass, glass),
    'scene–glass': [...between(scene, glass), ...between(glass, scene)],
  });
  if (groups[0]![1].length < 2)
    throw new Error('There is too little to measure: the test half gives fewer than two pairs of strangers.');

  const figures = groups.map(([group, scores]) => {
    const mean = scores.reduce((sum, score) => sum + score) / scores.length;
    return {
      group,
      pairs: scores.length,
      mean,
      variance: scores.reduce((sum, score) => sum + (score - mean) ** 2, 0) / (scores.length - 1),
    };
  });
  const lines = Object.fromEntries(groups.map(([group, scores]) => [group, density(scores)]));
  return {
    header: ['Strangers', 'Pairs', 'Mean cosine', 'Variance'],
    rows: figures.map(({ group, pairs: count, mean, variance }) => [
      group,
      String(count),
      mean.toFixed(4),
      variance.toFixed(4),
    ]),
    figures,
    plots: { scores: { title: 'Scores of different people', axes: ['Cosine', 'Density'], lines } },
  };
}

export const randomMatching = defineJob({ kind: 'measurement' }, 'administer', PLACES, (context, request, job) =>
  runExperiment('random-matching', request.output, () => measure(context, request.folder, counter(job))),
);
