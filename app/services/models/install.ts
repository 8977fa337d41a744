import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { allows, kindOf, type ModelKind, type Use, type WeightFiles } from '../../domain/models/models.ts';
import type { Installation } from '../../domain/models/system.ts';
import { messageOf } from '../../domain/shared/errors.ts';
import { writeDurably } from '../../formats/files/files.ts';
import { baseNameOf } from '../../formats/models/adapters.ts';
import type { CatalogueEntry } from '../../formats/models/catalogue.ts';
import { readChoice, saveChoice } from '../../formats/models/choice.ts';
import { download, type DownloadOptions } from '../../formats/models/download.ts';
import { ModelFolder } from '../../formats/models/folder.ts';
import type { Context } from '../workbench.ts';
import { promote } from './promotion.ts';

export interface InstallRequest {
  use: Use;
  /** The entries whose licences the user has seen. Of each kind, the first that can be had is installed. */
  names: string[];
  /** A folder to copy from, instead of downloading. */
  from?: string;
}

export interface InstallWatcher extends Pick<DownloadOptions, 'fetch' | 'signal'> {
  onProgress(installation: Installation): void;
}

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
  await promote(context, (await models.atItsBest(entry)).name, true);
}

/** @returns the names of the entries that are now in use */
export async function installModels(
  context: Context,
  request: InstallRequest,
  watcher: InstallWatcher,
): Promise<string[]> {
  context.permit('administer');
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
    const onProgress = (bytes: number, total: number | undefined): void =>
      watcher.onProgress({ download: { title: entry.title, bytes, total }, notes });
    const files = await (source ? source.locate(entry) : downloadEntry(entry, downloads, { ...watcher, onProgress }));
    if (!files) return false;
    await keepAsOnnx(context, entry, files, folder);
    await rm(downloads, { recursive: true, force: true });
    return true;
  }

  async function installFirst(kind: ModelKind, choices: CatalogueEntry[]): Promise<string> {
    for (const [i, entry] of choices.entries()) {
      const outcome = await install(entry).catch(messageOf);
      watcher.signal?.throwIfAborted();
      if (outcome === true) return entry.name;
      if (outcome === false) continue;
      const next = choices[i + 1];
      notes.push(`${entry.title}: ${outcome}.${next ? ` Going on to ${next.title}.` : ''}`);
      watcher.onProgress({ download: null, notes });
    }
    throw new Error(
      source
        ? `${request.from} holds no face ${kind} from the catalogue whose licence allows ${request.use}. Files are known by their SHA-256, so one that is damaged or cut off is not found.`
        : `No face ${kind} could be downloaded. Try again, or install from a folder that holds the model files.`,
    );
  }

  const choice = readChoice(settings.installedModels);
  for (const [kind, choices] of Map.groupBy(entries, kindOf)) choice[kind] = await installFirst(kind, choices);
  await saveChoice(settings.installedModels, choice);
  models.refresh();
  if (entries.some((entry) => kindOf(entry) === 'recogniser')) await putToUse(context, choice.recogniser!);
  return Object.values(choice);
}
