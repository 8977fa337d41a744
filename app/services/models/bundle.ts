// The offline bundle: a folder laid out as Likeness's own data folder is, for a machine with no network.
import { createReadStream, existsSync, globSync, readdirSync, statSync } from 'node:fs';
import { chmod, cp, rm } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { z } from 'zod';
import { checkFfmpeg, copyFfmpeg } from '../../formats/bundle/ffmpeg.ts';
import { readManifest, writeManifest, type Manifest } from '../../formats/bundle/manifest.ts';
import { OWNER_ONLY, writeDurably } from '../../formats/files/files.ts';
import { outsideWorkspaces } from '../../formats/files/outputs.ts';
import type { Context } from '../context.ts';
import { defineJob } from '../jobs/define.ts';
import { defineCall } from '../shared/call.ts';
import { PATH, PATH_TO_PREVIEW } from '../shared/grants.ts';
import { VERSION, type Settings } from '../shared/settings.ts';
import { INSTALLING } from './install.ts';

const SYSTEM = `${process.platform}-${process.arch}`;

/** Where each of a bundle's folders belongs on a machine. */
function placesOf({ installedModels, addedModels, bundledFfmpeg }: Settings): Record<string, string> {
  return { models: installedModels, 'added-models': addedModels, ffmpeg: bundledFfmpeg };
}

/** Another user, on another machine, has to read it. */
async function openToAll(folder: string): Promise<void> {
  for (const path of ['.', ...globSync('**', { cwd: folder })].map((each) => join(folder, each))) {
    await chmod(path, statSync(path).mode & 0o100 ? 0o755 : 0o644);
  }
}

async function fill({ models, settings }: Context, folder: string, withFfmpeg: boolean): Promise<Manifest> {
  const { problem, catalogue, others } = await models.status();
  if (problem) throw new Error(problem);
  const copy = (from: string, ...to: string[]) => cp(from, join(folder, ...to), { recursive: true, dereference: true });

  const source = models.refresh();
  for (const entry of models.catalogue) {
    for (const path of (await source.locate(entry))?.paths ?? [])
      await copy(path, 'models', entry.name, basename(path));
  }
  for (const name of ['adapters', 'calibrations', ...(settings.models ? [] : ['choice.json'])]) {
    if (existsSync(join(settings.installedModels, name)))
      await copy(join(settings.installedModels, name), 'models', name);
  }
  if (existsSync(settings.addedModels)) await copy(settings.addedModels, 'added-models');
  if (withFfmpeg) await copyFfmpeg(settings.ffmpeg, join(folder, 'ffmpeg'));

  await openToAll(folder);
  const packed = [
    ...catalogue.filter(({ installed }) => installed),
    ...others.filter(({ name }) => existsSync(join(settings.addedModels, name))),
  ];
  return writeManifest(folder, {
    version: VERSION,
    models: packed.map(({ name, title, licence }) => ({ name, title, licence })),
    ffmpeg: withFfmpeg ? SYSTEM : null,
  });
}

/** Packs this machine's models, with their adapters and calibrations. It takes nothing from a workspace. */
export const packBundle = defineJob(
  { kind: 'export' },
  'administer',
  { folder: PATH, withFfmpeg: z.boolean() },
  async (context, { folder: path, withFfmpeg }): Promise<Manifest> => {
    const folder = outsideWorkspaces(path);
    if (existsSync(folder) && readdirSync(folder).length > 0)
      throw new Error(`${folder} is not empty. Name a new folder.`);
    return fill(context, folder, withFfmpeg).catch(async (error: unknown) => {
      for (const name of Object.keys(placesOf(context.settings)))
        await rm(join(folder, name), { recursive: true, force: true });
      throw error;
    });
  },
);

async function checkedManifest(folder: string): Promise<Manifest> {
  const manifest = await readManifest(resolve(folder));
  if (manifest.ffmpeg && manifest.ffmpeg !== SYSTEM) {
    throw new Error(`The bundle's ffmpeg is for ${manifest.ffmpeg}, and this is ${SYSTEM}. Pack it without --ffmpeg.`);
  }
  return manifest;
}

/** Checks a bundle, and gives its licences to accept. */
export const readBundle = defineCall('administer', { folder: PATH_TO_PREVIEW }, (_, { folder }) =>
  checkedManifest(folder),
);

export const installBundle = defineJob(INSTALLING, 'administer', { folder: PATH }, async (context, { folder }) => {
  const manifest = await checkedManifest(folder);

  const places = placesOf(context.settings);
  for (const [name, place] of Object.entries(places)) {
    for (const file of Object.keys(manifest.files).filter((each) => each.startsWith(`${name}/`))) {
      const path = join(place, file.slice(name.length));
      await writeDurably(path, createReadStream(join(folder, file)));
      // A memory stick may not have kept the right to run a file.
      if (name === 'ffmpeg') await chmod(path, OWNER_ONLY.folder);
    }
  }
  if (manifest.ffmpeg) checkFfmpeg(places.ffmpeg!);
  context.models.refresh();
});
