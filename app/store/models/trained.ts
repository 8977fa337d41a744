// A trained model is a folder with an ONNX file for each tower, and a card.
import { hash } from 'node:crypto';
import { existsSync, statSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { z } from 'zod';
import type { Role } from '../../domain/faces.ts';
import { PIPELINE, type Model, type ModelInfo, type NetworkSpec, type Preprocessing } from '../../domain/models.ts';
import { writeDurably } from '../files.ts';
import { licence, preprocessing, readJson } from './catalogue.ts';
import { sha256OfFile } from './folder.ts';

const CARD = 'card.json';

/** A card also records the data, recipe and figures, which only people read. */
const card = z.looseObject({ licence, preprocessing, accuracy: z.string() });

export type Card = z.infer<typeof card>;

async function towersIn(folder: string, inputs: Preprocessing): Promise<Model['towers']> {
  const tower = async (role: Role): Promise<NetworkSpec> => {
    const path = join(folder, `${role}.onnx`);
    const key = `trained@${hash('sha256', JSON.stringify([PIPELINE, inputs, await sha256OfFile(path)])).slice(0, 12)}`;
    return { key, format: 'onnx', paths: [path], architecture: 'arcface', preprocessing: inputs };
  };
  return { id: await tower('id'), spot: await tower('spot') };
}

export async function saveTowers(
  folder: string,
  towers: Record<Role, Uint8Array>,
  inputs: Preprocessing,
): Promise<Model['towers']> {
  for (const [role, bytes] of Object.entries(towers)) await writeDurably(join(folder, `${role}.onnx`), bytes);
  return towersIn(folder, inputs);
}

/** Written last: a folder with a card is a finished model. */
export function saveCard(folder: string, value: Card): Promise<void> {
  return writeDurably(join(folder, CARD), `${JSON.stringify(value, null, 2)}\n`);
}

export function readCard(folder: string): Card | undefined {
  return existsSync(join(folder, CARD)) ? readJson(join(folder, CARD), card) : undefined;
}

/** Its name is its folder's absolute path. */
export async function readTrainedModel(
  path: string,
): Promise<{ info: ModelInfo; towers: Model['towers'] } | undefined> {
  const [name, found] = [resolve(path), readCard(path)];
  if (!found) return undefined;
  const towers = await towersIn(name, found.preprocessing);
  const megabytes = Math.round(statSync(towers.id.paths[0]!).size / 1e5) / 5;
  return {
    towers,
    info: {
      name,
      title: basename(name),
      architecture: 'arcface',
      tested: true,
      megabytes,
      licence: found.licence,
      accuracy: found.accuracy,
    },
  };
}
