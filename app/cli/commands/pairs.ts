import { Argument, Command } from 'commander';
import type { Client } from '../../contract/calls.ts';
import { count } from '../../domain/shared/wording.ts';
import { LABELS, type Label, type PairsAdded } from '../../domain/training/pairs.ts';
import { durationText, pairsText, tooFewText } from '../../domain/training/retraining-wording.ts';
import { handleOf, handleOfAll, perform } from '../action.ts';
import { eraseOnceConfirmed } from '../erasing.ts';
import { positiveInteger } from '../options.ts';
import { table, type Report } from '../output.ts';

async function report(calls: Client, added?: PairsAdded): Promise<Report> {
  const { samples: _, ...summary } = await calls.summarisePairs({});
  const expectedSeconds = await calls.expectedTimes({});
  const doubts = (await calls.pairsToLabel({ queue: 'doubtful' })).map(({ id, spot, label, doubt }) => ({
    idFace: id.id,
    spotFace: spot.id,
    id: id.file,
    spot: spot.file,
    label,
    doubt,
  }));
  const rows = doubts.map(({ idFace, spotFace, id, spot, doubt }) => [`${idFace} ${spotFace}`, doubt!, id, spot]);
  const tooFew = tooFewText(summary.people);
  return {
    json: { ...summary, added, doubts, expectedSeconds },
    lines: () => [
      ...(added ? [`Read ${count(added.pairs, 'pair')} and ${count(added.photos, 'photo')}.`] : []),
      ...(added?.problems.map((problem) => `  ${problem}`) ?? []),
      `The training set has ${pairsText(summary)}`,
      ...(tooFew ? [tooFew] : []),
      `Retraining takes ${durationText(expectedSeconds.quick)} (quick) or ${durationText(expectedSeconds.full)} (full).`,
      ...(rows.length > 0 ? ['', ...table(['Faces', 'Likely label error', 'ID photo', 'Spot'], rows)] : []),
    ],
  };
}

export const pairs = new Command('pairs').description(
  "keep the workspace's labelled pairs, which retraining learns from",
);

pairs
  .command('add')
  .description('copy photos and their labels into the workspace')
  .argument('<folder-or-sheet>', 'a folder with one subfolder a person, or a CSV or XLSX sheet: ID photo, spot, same')
  .action((path: string, _: object, command: Command) =>
    perform(command, async ({ calls }) => report(calls, await calls.addPairs({ source: handleOf(path) }))),
  );

pairs
  .command('show')
  .description('count the pairs, and list those whose labels look wrong')
  .action((_: object, command: Command) => perform(command, async ({ calls }) => report(calls)));

pairs
  .command('label')
  .description('settle the label of a pair, by the two numbers that "pairs show" gives')
  .argument('<id-face>', 'the first number', positiveInteger)
  .argument('<spot-face>', 'the second number', positiveInteger)
  .addArgument(new Argument('<label>', 'aside leaves the pair out').choices([...LABELS, 'aside']))
  .action((idFace: number, spotFace: number, label: Label | 'aside', _: object, command: Command) =>
    perform(command, async ({ calls }) => {
      await calls.labelPair({ idFace, spotFace, label: label === 'aside' ? null : label });
      return report(calls);
    }),
  );

pairs
  .command('erase')
  .description('erase photos from the training set, with their pairs; a case that holds one keeps it')
  .argument('[photo-or-folder...]', 'as they were added, or a copy of a photo, or its SHA-256')
  .option('--all', 'the whole training set')
  .option('--yes', 'do not ask')
  .action((paths: string[], { all = false }: { all?: boolean }, command: Command) => {
    if (all === paths.length > 0) command.error('error: name the photos, or give --all, but not both');
    return perform(command, async ({ calls }) =>
      eraseOnceConfirmed(
        calls,
        command,
        all ? { kind: 'training', photos: 'all' } : await calls.trainingPhotosNamed({ files: handleOfAll(paths) }),
      ),
    );
  });
