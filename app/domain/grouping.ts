import { scoreAbove } from './embeddings.ts';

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

/**
 * Each face with the better one that is very likely the same person, if there is one. Every member is that close to its leader,
 * so a group cannot drift from one person to another.
 * @param ranked the best first
 * @param pictureOf two faces in one picture are two people
 */
export function leadersOf(
  ranked: readonly Groupable[],
  pictureOf: (faceId: number) => string,
): Map<number, number | null> {
  const groups: { leader: Groupable; stills?: Set<string> }[] = [];
  const leaders = new Map<number, number | null>();
  for (const face of ranked) {
    const bar = ONE_PERSON + (1 - ONE_PERSON) * Math.max(0, face.chance);
    const group = groups.find((each) => {
      const { leader } = each;
      if (!scoreAbove(leader.embedding, face.embedding, bar) || (face.standsOut && !leader.standsOut)) return false;
      return !(each.stills ??= new Set([pictureOf(leader.faceId)])).has(pictureOf(face.faceId));
    });
    leaders.set(face.faceId, group?.leader.faceId ?? null);
    if (group) group.stills!.add(pictureOf(face.faceId));
    else if (groups.length < GROUPED.rows) groups.push({ leader: face });
  }
  return leaders;
}
