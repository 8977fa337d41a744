import type { Role } from '../../app/contract/index.ts';

/** What users call the images and the faces of each role. */
export const ROLE_WORDS: Record<Role, { images: string; face: string; Face: string }> = {
  id: { images: 'ID photos', face: 'ID photo', Face: 'ID photo' },
  spot: { images: 'stills', face: 'spot', Face: 'Spot' },
};
