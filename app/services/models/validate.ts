// Measures the model in use on a unit's own labelled photos. No photo, name or embedding is stored.
import pMap from 'p-map';
import { towerKeys, type Model } from '../../domain/models/models.ts';
import type { Validation, ValidationPhoto } from '../../domain/models/validation.ts';
import { isRejection } from '../../domain/shared/receipts.ts';
import { count } from '../../domain/shared/wording.ts';
import { RULE, stateOf } from '../../domain/statistics/error-rates.ts';
import { fingerprint } from '../../formats/datasets/people.ts';
import {
  readValidationSource,
  VALIDATION_SOURCE,
  type ListedPerson,
  type ListedPhoto,
  type ValidationSource,
} from '../../formats/datasets/validation-sources.ts';
import { sha256OfFile } from '../../formats/files/files.ts';
import { inspectSource } from '../../formats/files/sources.ts';
import { retrainedModelsIn } from '../../formats/files/workspace-layout.ts';
import type { Context, Progress } from '../context.ts';
import { counter, defineJob, oneAtATime } from '../jobs/define.ts';
import { defineCall } from '../shared/call.ts';
import { listedPath } from '../shared/file-fields.ts';
import { listGiven, locateGiven, type Lister } from '../shared/given-files.ts';
import { VERSION } from '../shared/settings.ts';
import { embedFiles, type Embedded } from './embed-files.ts';
import { claimValidationFiles, VALIDATION_FILES } from './export-validation.ts';

const MOST_PHOTOS = 50_000;

export interface Validated {
  validation: Validation & { id: number };
  /** The rows, columns and files that could not be used. They are not stored. */
  problems: string[];
}

function photosOf({ id, stills }: ListedPerson): ListedPhoto[] {
  return [id, ...stills];
}

const PEOPLE: Lister<ValidationSource> = {
  list: ([path = '']) => readValidationSource(path),
  schema: VALIDATION_SOURCE,
  filesOf: ({ people }) => people.flatMap(photosOf).map(({ file }) => file),
};

/** By each file's path. One that cannot be read has none. */
async function digestsOf(context: Context, files: string[]): Promise<Map<string, string | undefined>> {
  async function digestOf(file: string): Promise<string | undefined> {
    const path = locateGiven(context, file);
    return typeof path !== 'string' || isRejection(await inspectSource(path)) ? undefined : sha256OfFile(path);
  }
  return new Map(
    await pMap(files, async (file) => [file, await digestOf(file)] as const, { concurrency: context.engine.capacity }),
  );
}

/** An adapter's card names its people. A model that was retrained here knows those with a photo in the training set. */
function trainedOnTest(context: Context, model: Model, digests: Map<string, string | undefined>) {
  const named = new Set(model.trainedOn);
  const retrained = model.folder?.startsWith(retrainedModelsIn(context.settings.workspace));
  const photos = new Set(retrained ? context.read((store) => store.pairs.faces()).map(({ sha256 }) => sha256) : []);
  return (person: ListedPerson): boolean =>
    named.has(fingerprint(person.name)) || photosOf(person).some(({ file }) => photos.has(digests.get(file) ?? ''));
}

/** A copy of a photo would find itself. A file that cannot be read says nothing of the model. */
function usablePhotos(
  people: ListedPerson[],
  digests: Map<string, string | undefined>,
  problems: string[],
): ListedPerson[] {
  const firsts = new Map<string, string>();
  function isUsable({ file }: ListedPhoto): boolean {
    const digest = digests.get(file);
    const first = digest && firsts.get(digest);
    if (digest && !first) firsts.set(digest, file);
    else
      problems.push(
        `${file}: ${first ? `It is the same photo as ${first}, and counts once.` : 'There is no such file, or it cannot be opened.'}`,
      );
    return Boolean(digest) && !first;
  }
  return people
    .filter(({ id }) => isUsable(id))
    .map((person) => ({ ...person, stills: person.stills.filter(isUsable) }));
}

async function measure(context: Context, path: string, onProgress: Progress): Promise<Validated> {
  const model = await context.models.model();
  const { calibration } = model;
  if (!calibration)
    throw new Error(
      `The model ${model.name} has no calibration, so nobody can stand out. "likeness calibrate" makes one.`,
    );
  const source = await listGiven(context, PEOPLE, [path]);
  const { people: listed, columns, problems } = source;
  const photos = listed.flatMap(photosOf).length;
  if (photos > MOST_PHOTOS)
    throw new Error(
      `${path} has ${count(photos, 'photo')}; the limit is ${MOST_PHOTOS.toLocaleString('en')}. Validate on a part.`,
    );

  const digests = await digestsOf(context, PEOPLE.filesOf(source));
  const wasTrainedOn = trainedOnTest(context, model, digests);
  const unseen = listed.filter((person) => !wasTrainedOn(person));
  const usable = usablePhotos(unseen, digests, problems);
  const files = {
    id: usable.map(({ id }) => id.file),
    spot: usable.flatMap(({ stills }) => stills.map(({ file }) => file)),
  };
  const embedded = await embedFiles(context, model, files, { pick: 'main' }, onProgress);
  const results = new Map(
    [...embedded.id, ...embedded.spot].map((each): [string, Embedded] => [each.receipt.file, each]),
  );

  /** None for a file that is no picture. One with no face counts as a miss. */
  function measured({ file, labels }: ListedPhoto): ValidationPhoto[] {
    const { embedding, condition, receipt } = results.get(file)!;
    if (embedding && condition) return [{ labels, face: { embedding, ...stateOf([condition]) } }];
    problems.push(`${file}: ${receipt.reason}`);
    return receipt.status === 'no-face' ? [{ labels }] : [];
  }
  const people = usable.flatMap((person) =>
    measured(person.id).map((id) => ({ id, stills: person.stills.flatMap(measured) })),
  );
  if (people.filter(({ stills }) => stills.some(({ face }) => face)).length < 2) {
    const cause =
      unseen.length < listed.length
        ? `The model was trained on ${listed.length - unseen.length} of these.`
        : (problems[0] ?? '');
    throw new Error(
      `A validation needs at least two people who each have an ID photo and a still with a face. ${cause}`.trim(),
    );
  }

  const used = people.reduce((sum, { stills }) => sum + 1 + stills.length, 0);
  const leftOut = { trainedOn: listed.length - unseen.length, photos: unseen.flatMap(photosOf).length - used };
  const findings = await context.engine.run('validate', { people, columns, calibration });
  onProgress(results.size, results.size);
  return context.write((store, stamp, log) => {
    const about = { model: model.name, towers: towerKeys(model.towers), rule: RULE, appVersion: VERSION, ...stamp };
    const validation = { ...about, leftOut, ...findings };
    const id = store.validations.add(validation);
    log('validation', { validation: id, people: people.length });
    return { problems, validation: { ...validation, id } };
  });
}

/** With an `output`, it also writes the PDF and the JSON, whose places it checks first. */
export const validate = defineJob(
  oneAtATime('validation', 'A validation is under way. Wait for it, or cancel it.'),
  'administer',
  { source: listedPath(PEOPLE), output: VALIDATION_FILES.optional() },
  async (context, { source, output }, job) => {
    const write = output === undefined ? undefined : await claimValidationFiles(context, output);
    const validated = await measure(context, source, counter(job));
    return { ...validated, written: await write?.(validated.validation.id) };
  },
);

export const listValidations = defineCall('administer', {}, (context): Validated['validation'][] =>
  context.read((store) => store.validations.list()),
);
