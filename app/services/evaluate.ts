import { resolve } from 'node:path';
import { scoreOf } from '../domain/embeddings.ts';
import type { Receipt } from '../domain/receipts.ts';
import { foldAccuracy, LOWEST_SCORE, tarAtFar } from '../domain/verification.ts';
import { readLfwPairs } from '../store/datasets/lfw.ts';
import { embedFiles } from './embed-files.ts';
import type { Context, Progress } from './workbench.ts';

const PROTOCOLS = { lfw: readLfwPairs };

export type Protocol = keyof typeof PROTOCOLS;
export const PROTOCOL_NAMES = Object.keys(PROTOCOLS);

export interface Evaluation {
  model: string;
  pairs: number;
  accuracy: number;
  standardError: number;
  tarAtFar: Record<string, number>;
  /** Of the images that gave no face. Their pairs stay in the count, with the lowest score. */
  receipts: Receipt[];
}

export async function evaluate(
  context: Context,
  protocol: Protocol,
  folder: string,
  onProgress?: Progress,
): Promise<Evaluation> {
  const pairs = await PROTOCOLS[protocol](resolve(folder));
  const model = await context.models.model();
  const files = { id: pairs.map((pair) => pair.id), spot: pairs.map((pair) => pair.spot) };
  const { id, spot } = await embedFiles(context, model, files, 'central', onProgress);

  const receipts = [...new Set([...id, ...spot])].flatMap(({ receipt, embedding }) => (embedding ? [] : receipt));
  const unread = receipts.filter(({ status }) => status !== 'no-face');
  if (unread[0]) {
    throw new Error(
      `The data set is incomplete: ${unread.length} of its images cannot be read. ${unread[0].file}: ${unread[0].reason}`,
    );
  }

  const scored = pairs.map(({ same, fold }, i) => {
    const [first, second] = [id[i]!.embedding, spot[i]!.embedding];
    return { same, fold, score: first && second ? scoreOf(first, second) : LOWEST_SCORE };
  });
  const scores = (same: boolean): Float32Array =>
    Float32Array.from(
      scored.filter((pair) => pair.same === same),
      ({ score }) => score,
    );
  return {
    model: model.name,
    pairs: pairs.length,
    ...foldAccuracy(scored),
    tarAtFar: tarAtFar(scores(true), scores(false)),
    receipts,
  };
}
