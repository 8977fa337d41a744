import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import type { ModelKind } from '../../domain/models/models.ts';
import { writeDurably } from '../files/files.ts';
import { readJson } from './catalogue.ts';

const FILE = 'choice.json';

/** The entries that the last install settled on. They stay in use even if a better one lies beside them. */
export type Choice = Partial<Record<ModelKind, string>>;

export function readChoice(folder: string): Choice {
  const path = join(folder, FILE);
  return existsSync(path) ? readJson(path, z.object({ recogniser: z.string(), detector: z.string() }).partial()) : {};
}

export function saveChoice(folder: string, choice: Choice): Promise<void> {
  return writeDurably(join(folder, FILE), JSON.stringify(choice));
}
