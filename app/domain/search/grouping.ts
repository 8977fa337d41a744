import { scoreAbove } from '../faces/embeddings.ts';
import { nameKey } from '../shared/names.ts';
import type { Provenance } from '../shared/origin.ts';
import { agreedOffset } from '../shared/times.ts';

/**
 * How far from what strangers score towards 1 two faces must score to be grouped. Frames of one moment do; two photos of
 * one person mostly do not, nor do strangers.
 */
const ONE_PERSON = 0.8;

/** How far down a list faces are grouped, and how many rows take members. */
export const GROUPED = { faces: 3000, rows: 200 };

export interface Groupable {
  faceId: number;
  embedding: Float32Array;
  standsOut: boolean;
  /** What strangers typically score among faces of its kind. */
  chance: number;
}

export interface Whereabouts {
  /** Two faces in one picture are two people. */
  picture: string;
  /** Faces of different sources are different sightings, so each keeps a row that names its own. */
  source: string;
}

/** Equal for files of the same exhibits and cameras, under the same clock offset. */
export function sourceOf(origins: Provenance[]): string {
  const places = origins.map(({ exhibit, camera }) => JSON.stringify([exhibit, camera].map(nameKey)));
  return `${[...new Set(places)].toSorted().join()} ${agreedOffset(origins)}`;
}

/**
 * Each face with the better one that is very likely the same person, if there is one. Every member is that close to its leader,
 * so a group cannot drift from one person to another.
 * @param ranked the best first
 */
export function leadersOf(
  ranked: readonly Groupable[],
  whereabouts: (faceId: number) => Whereabouts,
): Map<number, number | null> {
  const groups: { leader: Groupable; stills?: Set<string> }[] = [];
  const leaders = new Map<number, number | null>();
  for (const face of ranked) {
    const threshold = ONE_PERSON + (1 - ONE_PERSON) * Math.max(0, face.chance);
    const group = groups.find((each) => {
      const { leader } = each;
      if (!scoreAbove(leader.embedding, face.embedding, threshold) || (face.standsOut && !leader.standsOut))
        return false;
      const [own, theirs] = [face, leader].map(({ faceId }) => whereabouts(faceId));
      return own!.source === theirs!.source && !(each.stills ??= new Set([theirs!.picture])).has(own!.picture);
    });
    leaders.set(face.faceId, group?.leader.faceId ?? null);
    if (group) group.stills!.add(whereabouts(face.faceId).picture);
    else if (groups.length < GROUPED.rows) groups.push({ leader: face });
  }
  return leaders;
}
