// What a bundle holds, so that a damaged or incomplete copy is noticed before anything is installed.
import { existsSync, globSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join, relative, sep } from 'node:path';
import { z } from 'zod';
import { sha256OfFile } from '../files/files.ts';
import { licence, readJson } from '../models/catalogue.ts';

const FILE = 'bundle.json';

const manifest = z.object({
  /** Of the Likeness that made it. */
  version: z.string(),
  models: z.array(z.object({ name: z.string(), title: z.string(), licence })),
  /** The system and processor that its ffmpeg runs on. */
  ffmpeg: z.string().nullable(),
  /** The SHA-256 of each, by its path with forward slashes. */
  files: z.record(z.string(), z.string()),
});

export type Manifest = z.infer<typeof manifest>;

function filesIn(folder: string): string[] {
  return globSync('*/**', { cwd: folder, withFileTypes: true })
    .filter((each) => each.isFile())
    .map(({ parentPath, name }) => relative(folder, join(parentPath, name)).replaceAll(sep, '/'));
}

/** Written last: a folder with a manifest is a finished bundle. */
export async function writeManifest(folder: string, contents: Omit<Manifest, 'files'>): Promise<Manifest> {
  const whole: Manifest = { ...contents, files: {} };
  for (const file of filesIn(folder).toSorted()) whole.files[file] = await sha256OfFile(join(folder, file));
  await writeFile(join(folder, FILE), JSON.stringify(whole, null, 2));
  return whole;
}

/** Fails unless every file that it lists is in the folder, unchanged. */
export async function readManifest(folder: string): Promise<Manifest> {
  if (!existsSync(join(folder, FILE))) throw new Error(`${folder} is not a bundle. "likeness bundle pack" makes one.`);
  const listed = readJson(join(folder, FILE), manifest);
  const present = new Set(filesIn(folder));
  for (const [file, sha256] of Object.entries(listed.files)) {
    if (!present.has(file) || (await sha256OfFile(join(folder, file))) !== sha256) {
      throw new Error(`The bundle's ${file} is missing or damaged. Copy the bundle again.`);
    }
  }
  return listed;
}
