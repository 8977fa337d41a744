import type { Gallery, GalleryFace } from '../../domain/cases/records.ts';
import type { Role } from '../../domain/faces/faces.ts';
import { requireAsSeen } from '../../domain/shared/edits.ts';
import { found } from '../../domain/shared/errors.ts';
import { cleanName } from '../../domain/shared/names.ts';
import type { Member } from '../../store/cases/galleries.ts';
import type { Store } from '../../store/workspace.ts';
import type { Context } from '../context.ts';
import { defineCall } from '../shared/call.ts';
import { FLAG, ID, NAME, PAGE, ROLE, SEEN } from '../shared/fields.ts';
import { openOrCreateCase } from './cases.ts';
import { shownTo } from './faces.ts';
import { pageByTime } from './time-order.ts';

function freeName(store: Store, caseId: number, typed: string, ownId?: number): string {
  const name = cleanName(typed);
  const taken = store.galleries.list(caseId).some((gallery) => gallery.name === name && gallery.id !== ownId);
  if (taken) throw new Error(`This case already has a gallery named ${name}.`);
  return name;
}

export const listGalleries = defineCall('look', { caseId: ID }, (context, { caseId }): Gallery[] =>
  context.read((store) => store.galleries.list(caseId)),
);

export const createGallery = defineCall(
  'investigate',
  { caseId: ID, role: ROLE, name: NAME },
  (context, { caseId, role, name }): Gallery =>
    context.write((store) => {
      found(store.cases.get(caseId), 'case');
      return store.galleries.get(store.galleries.add(caseId, role, freeName(store, caseId, name)))!;
    }),
);

export function galleryNamed(context: Context, caseId: number, typed: string): Gallery {
  const name = cleanName(typed);
  return found(
    listGalleries(context, { caseId }).find((gallery) => gallery.name === name),
    `gallery as ${name} in this case`,
  );
}

/** The case's first gallery of a role, or the one of that name, which is created if need be. */
export function galleryFor(context: Context, caseId: number, role: Role, typed?: string): Gallery {
  const name = typed && cleanName(typed);
  const gallery = listGalleries(context, { caseId }).find(
    (each) => each.role === role && (!name || each.name === name),
  );
  return gallery ?? createGallery(context, { caseId, role, name: name! });
}

/** For a user who types names. What is not there yet is created. */
export const openOrCreateGallery = defineCall(
  'investigate',
  { caseName: NAME, role: ROLE, name: NAME.optional() },
  (context, { caseName, role, name }) => galleryFor(context, openOrCreateCase(context, caseName).id, role, name),
);

export const renameGallery = defineCall(
  'investigate',
  { galleryId: ID, name: NAME, seen: SEEN },
  (context, { galleryId: id, name, seen }) => {
    context.write((store) => {
      const gallery = found(store.galleries.get(id), 'gallery');
      requireAsSeen(gallery, seen, { name: 'the name' });
      store.galleries.rename(id, freeName(store, gallery.caseId, name, id));
    });
  },
);

function facesOf(store: Store, { actor }: Context, id: number, members: Member[]): GalleryFace[] {
  const caseId = found(store.galleries.caseOf(id), 'gallery');
  const faces = shownTo(
    store,
    actor,
    caseId,
    members.map(({ faceId }) => faceId),
  );
  return faces.map((face, i) => ({ ...face, undecided: members[i]!.undecided === 1 }));
}

export const listGalleryFaces = defineCall(
  'look',
  { galleryId: ID, byTime: FLAG, ...PAGE },
  (context, { galleryId, byTime, ...page }) => {
    const described = (members: Member[]): GalleryFace[] =>
      context.read((store) => facesOf(store, context, galleryId, members));
    return byTime
      ? pageByTime(context, galleryId, page).then(described)
      : described(context.read((store) => store.galleries.members(galleryId, page)));
  },
);
