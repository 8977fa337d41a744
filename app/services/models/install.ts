import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { allows, kindOf, USES, type ModelKind, type WeightFiles } from '../../domain/models/models.ts';
import { messageOf } from '../../domain/shared/errors.ts';
import { sentences } from '../../domain/shared/wording.ts';
import { writeDurably } from '../../formats/files/files.ts';
import { baseNameOf } from '../../formats/models/adapters.ts';
import type { CatalogueEntry } from '../../formats/models/catalogue.ts';
import { readChoice, saveChoice } from '../../formats/models/choice.ts';
import { download, type DownloadOptions } from '../../formats/models/download.ts';
import { ModelFolder } from '../../formats/models/folder.ts';
import type { Context } from '../context.ts';
import { defineJob, oneAtATime } from '../jobs/define.ts';
import { NAME } from '../shared/fields.ts';
import { FOLDER } from '../shared/file-fields.ts';
import { promote } from './promotion.ts';

export const INSTALLING = oneAtATime('installation', 'An installation is already running.');

const REQUEST = {
  use: z.enum(USES),
  /** The entries whose licences the user has seen. Of each kind, the first that can be had is installed. */
  names: z.array(NAME).min(1).max(50),
  /** A folder to copy from, instead of downloading. */
  from: FOLDER.optional(),
};

async function downloadEntry(entry: CatalogueEntry, folder: string, options: DownloadOptions): Promise<WeightFiles> {
  const paths: string[] = [];
  for (const { name, sha256, urls } of entry.files) {
    const failures: string[] = [];
    const path = join(folder, name);
    for (const url of urls) {
      const failure = await download(url, path, sha256, options).catch(messageOf);
      options.signal?.throwIfAborted();
      if (failure === undefined) break;
      failures.push(failure);
    }
    if (failures.length === urls.length) throw new Error(failures.join('; ') || 'it has no address to download from');
    paths.push(path);
  }
  return { format: entry.format, paths };
}

/** Leaves the entry in `folder` as one ONNX file. */
async function keepAsOnnx(
  { engine }: Context,
  entry: CatalogueEntry,
  files: WeightFiles,
  folder: string,
): Promise<void> {
  const bytes = files.format === 'onnx' ? await readFile(files.paths[0]!) : await engine.run('convert', files);
  await writeDurably(join(folder, (entry.conversions[0] ?? entry.files[0]!).name), bytes);
}

/**
 * Where the workspace has settled on another of the catalogue's models, the installed one is promoted, so that the change
 * is logged and can be rolled back. A model that was retrained or added here stays in use.
 */
async function putToUse(context: Context, entry: string): Promise<void> {
  const { models, settings } = context;
  const settled = context.read(({ promotions }) => promotions.standing()[0]?.model ?? promotions.kept());
  const base = settled && baseNameOf(settled);
  if (settings.model || base === entry || !models.catalogue.some(({ name }) => name === base)) return;
  await promote(context, { name: (await models.atItsBest(entry)).name, force: true });
}

/** @returns each source that failed, and what was tried next */
export const installModels = defineJob(
  INSTALLING,
  'administer',
  REQUEST,
  async (context, request, job): Promise<string[]> => {
    const { models, settings } = context;
    if (settings.models) {
      throw new Error(`${settings.models} is only read. To install models, leave out --models and LIKENESS_MODELS.`);
    }
    const entries = request.names.map((name) => models.entry(name));
    const barred = entries.find((entry) => !allows(entry, request.use));
    if (barred) throw new Error(`The licence of ${barred.title} does not allow ${request.use}.`);

    const source = request.from === undefined ? undefined : new ModelFolder(request.from);
    const notes: string[] = [];

    async function install(entry: CatalogueEntry): Promise<boolean> {
      if ((await models.refresh().locate(entry))?.format === 'onnx') return true;
      const folder = join(settings.installedModels, entry.name);
      const downloads = join(folder, 'download');
      const onProgress = (done: number, total = 0): void =>
        job.report({ stage: `${entry.title} (bytes)`, done, total });
      const files = await (source
        ? source.locate(entry)
        : downloadEntry(entry, downloads, { fetch: context.host.fetch, signal: job.signal, onProgress }));
      if (!files) return false;
      await keepAsOnnx(context, entry, files, folder);
      await rm(downloads, { recursive: true, force: true });
      return true;
    }

    async function installFirst(kind: ModelKind, choices: CatalogueEntry[]): Promise<string> {
      for (const [i, entry] of choices.entries()) {
        const outcome = await install(entry).catch(messageOf);
        job.signal.throwIfAborted();
        if (outcome === true) return entry.name;
        if (outcome === false) continue;
        const next = choices[i + 1];
        notes.push(`${entry.title}: ${outcome}.${next ? ` Going on to ${next.title}.` : ''}`);
      }
      const cause = source
        ? `${request.from} holds no face ${kind} from the catalogue whose licence allows ${request.use}. Files are known by their SHA-256, so one that is damaged or cut off is not found.`
        : `No face ${kind} could be downloaded. Try again, or install from a folder that holds the model files.`;
      throw new Error(sentences(...notes, cause));
    }

    const choice = readChoice(settings.installedModels);
    for (const [kind, choices] of Map.groupBy(entries, kindOf)) choice[kind] = await installFirst(kind, choices);
    await saveChoice(settings.installedModels, choice);
    models.refresh();
    if (entries.some((entry) => kindOf(entry) === 'recogniser')) await putToUse(context, choice.recogniser!);
    return notes;
  },
);
