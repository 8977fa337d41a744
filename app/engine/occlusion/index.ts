import { OCCLUDERS, TEMPLATE_COUNTS, UNSEEN_SEED, type Occluder, type Pasting } from '../../domain/faces/occlusion.ts';
import { seeded } from '../../domain/shared/random.ts';
import { drawMask } from './masks.ts';
import { readOwnTemplate } from './own-template.ts';
import { drawSunglasses } from './sunglasses.ts';
import type { Template } from './template.ts';
import { drawBandana, drawVisor } from './unseen.ts';

const PAINTERS = { sunglasses: drawSunglasses, mask: drawMask };
const UNSEEN_PAINTERS = { sunglasses: drawVisor, mask: drawBandana };

const templates = new Map<string, Template | Promise<Template>>();

export function drawTemplate(occluder: Occluder, seed: string, index: number): Template {
  return (seed === UNSEEN_SEED ? UNSEEN_PAINTERS : PAINTERS)[occluder](seeded(seed, occluder, index));
}

/**
 * The occluder that one face gets, or none.
 * @param face names the face, so that its draw does not depend on the other files or their order
 */
export async function chooseTemplate(
  { cover, seed, own }: Pasting,
  face: string,
): Promise<{ occluder: Occluder; template: Template } | undefined> {
  const { pick, between } = seeded(seed, face);
  const occluder = cover === 'random' ? pick([undefined, ...OCCLUDERS]) : cover;
  if (!occluder) return undefined;
  const files = own?.[occluder] ?? [];
  const index = Math.floor(between(-files.length, TEMPLATE_COUNTS[occluder]));
  const file = index < 0 ? files.at(index) : undefined;
  const key = `${occluder} ${file ?? `${seed} ${index}`}`;
  if (!templates.has(key))
    templates.set(key, file ? readOwnTemplate(file, occluder) : drawTemplate(occluder, seed, index));
  return { occluder, template: await templates.get(key)! };
}
