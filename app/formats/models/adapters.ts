// An adapter is a folder with a card, a calibration, and the difference that training made to a base model.
import { hash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { leaning, type LeaningRule, type Recogniser } from '../../domain/models/models.ts';
import { sha256OfFile, writeDurably } from '../files/files.ts';
import { readCard } from './trained.ts';

export const ADAPTED = '-adapted';
export const EIGHT_BIT = '-8bit';

/** The name of the model that an adapted one was made from. Any other model's is its own. */
export function baseNameOf(model: string): string {
  return model.split(ADAPTED)[0]!;
}

export function adapterPath(folder: string, base: string): string {
  return join(folder, 'adapters', basename(base));
}

export function differenceIn(folder: string): string {
  return join(folder, 'difference.bin');
}

export function saveDifference(folder: string, difference: Uint8Array): Promise<void> {
  return writeDurably(differenceIn(folder), difference);
}

/** The base's towers with the difference in `folder` added to the spot tower. */
export async function adaptedTowers(
  { towers }: Recogniser,
  folder: string,
  leaningRule?: LeaningRule,
): Promise<Recogniser['towers']> {
  const difference = differenceIn(folder);
  const key = `${towers.spot.key}+${(await sha256OfFile(difference)).slice(0, 12)}`;
  return leaning({ id: towers.id, spot: { ...towers.spot, key, difference } }, leaningRule);
}

/** The base with the first adapter in `folders` that was made for these very weights. */
export async function withAdapter(base: Recogniser, folders: string[]): Promise<Recogniser | undefined> {
  for (const folder of folders.map((each) => adapterPath(each, base.name))) {
    const card = readCard(folder);
    if (card?.base !== base.towers.spot.key) continue;
    return {
      ...base,
      name: base.name + ADAPTED,
      title: `${base.title}, adapted`,
      accuracy: card.accuracy,
      towers: await adaptedTowers(base, folder, card.leaningRule),
      trainedOn: card.trainedOn?.split(' ') ?? [],
      folder,
    };
  }
  return undefined;
}

/** Where an adapter keeps the ranges of the two networks that its spot tower looks with. */
export function rangesIn(folder: string): Record<'own' | 'forPlain', string> {
  return { own: join(folder, 'ranges-adapted.bin'), forPlain: join(folder, 'ranges-base.bin') };
}

/** An adapted model with its spot tower in 8 bits, if its adapter has ranges. ID photos are few, and stay in floats. */
export async function inEightBits(adapted: Recogniser): Promise<Recogniser | undefined> {
  const { id, spot } = adapted.towers;
  const files = adapted.folder === undefined ? undefined : rangesIn(adapted.folder);
  if (!files || !spot.forPlain || !Object.values(files).every((file) => existsSync(file))) return undefined;
  const digests = await Promise.all([files.own, files.forPlain].map((path) => sha256OfFile(path)));
  const key = `${spot.key} in 8 bits@${hash('sha256', digests.join()).slice(0, 12)}`;
  const forPlain = { ...spot.forPlain, ranges: files.forPlain };
  return {
    ...adapted,
    name: adapted.name + EIGHT_BIT,
    title: `${adapted.title}, in 8 bits`,
    towers: { id, spot: { ...spot, key, ranges: files.own, forPlain } },
  };
}
