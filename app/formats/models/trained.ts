// A trained model is a folder with a card, `spot.onnx` and, if its ID tower is another network, `id.onnx`.
import { hash } from 'node:crypto';
import { existsSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { z } from 'zod';
import type { Role } from '../../domain/faces/faces.ts';
import {
  leaning,
  PIPELINE,
  type NetworkSpec,
  type Preprocessing,
  type Recogniser,
} from '../../domain/models/models.ts';
import { sha256OfFile, writeDurably } from '../files/files.ts';
import { licence, preprocessing, readJson } from './catalogue.ts';

const CARD = 'card.json';

/** A card also records the data, recipe and figures, which only people read. */
const card = z.looseObject({
  licence,
  preprocessing,
  accuracy: z.string(),
  tested: z.boolean().optional(),
  /** What it was trained from. An adapter fits that network only. */
  base: z.string().optional(),
  /** The spot tower was distilled from the ID tower, and shares its work as `leaning` says. */
  leaning: z.boolean().optional(),
  leaningRule: z.literal([1, 2]).optional(),
  /** The `fingerprint` of each person trained on, parted by spaces. */
  trainedOn: z.string().optional(),
});

export type Card = z.infer<typeof card>;

async function towerIn(path: string, inputs: Preprocessing): Promise<NetworkSpec> {
  const key = `trained@${hash('sha256', JSON.stringify([PIPELINE.arcface, inputs, await sha256OfFile(path)])).slice(0, 12)}`;
  return { key, format: 'onnx', paths: [path], architecture: 'arcface', preprocessing: inputs };
}

async function towersIn(folder: string, inputs: Preprocessing): Promise<Recogniser['towers']> {
  const id = join(folder, 'id.onnx');
  const spot = await towerIn(join(folder, 'spot.onnx'), inputs);
  return { id: existsSync(id) ? await towerIn(id, inputs) : spot, spot };
}

export async function saveTowers(
  folder: string,
  towers: Partial<Record<Role, Uint8Array>>,
  inputs: Preprocessing,
): Promise<Recogniser['towers']> {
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

export async function readTrainedModel(folder: string, name: string): Promise<Recogniser | undefined> {
  const found = readCard(folder);
  if (!found) return undefined;
  if (!existsSync(join(folder, 'spot.onnx')))
    throw new Error(`${folder} has a card but no spot.onnx, so it is no model.`);
  const towers = await towersIn(folder, found.preprocessing);
  const bytes = [...new Set([towers.id, towers.spot])].reduce((sum, { paths }) => sum + statSync(paths[0]!).size, 0);
  return {
    name,
    title: basename(folder),
    architecture: 'arcface',
    tested: found.tested ?? true,
    megabytes: Math.round(bytes / 1e5) / 10,
    licence: found.licence,
    accuracy: found.accuracy,
    towers: found.leaning ? leaning(towers, found.leaningRule) : towers,
    trainedOn: found.trainedOn?.split(' ') ?? [],
    folder,
  };
}
