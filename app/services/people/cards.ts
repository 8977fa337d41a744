// Reading a case's people, and sorting them by hand.
import { z } from 'zod';
import type { Actor } from '../../domain/accounts/access.ts';
import type { CaseFace } from '../../domain/cases/records.ts';
import { whereabouts } from '../../domain/cases/wording.ts';
import { companionsOf } from '../../domain/people/grouping.ts';
import type { PeopleSummary, PersonCard } from '../../domain/people/people.ts';
import { found } from '../../domain/shared/errors.ts';
import { baseName } from '../../domain/shared/origin.ts';
import { EVERYTHING, type Page } from '../../domain/shared/records.ts';
import { bestTimeOf } from '../../domain/shared/times.ts';
import type { Store } from '../../store/workspace.ts';
import { caseFace, shownTo } from '../cases/faces.ts';
import type { Context, StoreContext } from '../context.ts';
import { defineCall } from '../shared/call.ts';
import { ID, PAGE } from '../shared/fields.ts';

const ON_A_CARD = { faces: 4, exhibits: 4 };

const PERSON = { caseId: ID, personId: ID };

export function recountPeople(context: StoreContext, caseId: number): void {
  context.writeQuietly((store) => store.people.recountAll(caseId));
}

async function upToDate<T>(context: Context, caseId: number, read: (store: Store) => T): Promise<T> {
  if (context.read((store) => store.people.isStale(caseId)))
    await context.offThread(import.meta.url, recountPeople, caseId);
  return context.read(read);
}

export function summaryOfPeople(store: Store, caseId: number): PeopleSummary | null {
  const grouping = store.people.groupingOf(caseId);
  if (!grouping) return null;
  const counts = store.people.counts(caseId);
  return { ...grouping, ...counts, ungrouped: store.people.countSpots(caseId) - store.people.countGrouped(caseId) };
}

/** Null until somebody has asked for the case's faces to be grouped. */
export const getPeople = defineCall('look', { caseId: ID }, (context, { caseId }) =>
  upToDate(context, caseId, (store) => summaryOfPeople(store, caseId)),
);

export const viewPeople = defineCall('look', { caseId: ID }, (context, { caseId }) => {
  context.writeQuietly((_, __, log) => log('view-people', { case: caseId }));
});

/** A spot may also be a subject's ID photo, and even then bears no name here. */
function sightingsOf(store: Store, actor: Actor, caseId: number, faceIds: number[]): CaseFace[] {
  return shownTo(store, actor, caseId, faceIds).map((face) => ({ ...face, subject: null, subjectId: null }));
}

export function readCards(context: StoreContext, caseId: number, which: Page | number): PersonCard[] {
  return context.read((store) => {
    const people =
      typeof which === 'number'
        ? [found(store.people.get(caseId, which), 'person in this case')]
        : store.people.list(caseId, which);
    return people.map((person) => {
      const timed = store.people.inOrderOfTime(person.id, EVERYTHING).filter(({ isTimed }) => isTimed);
      const [first, last] = (timed.length > 0 ? [timed[0]!, timed.at(-1)!] : []).map(({ faceId }) =>
        bestTimeOf(caseFace(store, caseId, faceId))!,
      );
      return {
        ...person,
        faces: sightingsOf(
          store,
          context.actor,
          caseId,
          store.people.facesOf(person.id, { offset: 0, limit: ON_A_CARD.faces }),
        ),
        exhibitNames: store.people
          .exhibitsOf(person.id, ON_A_CARD.exhibits)
          .map((exhibit) => baseName(store.cases.fileName(caseId, exhibit) ?? '') || exhibit),
        times: first ? [first, last!] : null,
      };
    });
  });
}

/** Those in most exhibits first. */
export const listPeople = defineCall('look', { caseId: ID, ...PAGE }, async (context, { caseId, ...page }) => {
  await upToDate(context, caseId, () => {});
  return context.offThread(import.meta.url, readCards, caseId, page);
});

export const getPerson = defineCall('look', PERSON, (context, { caseId, personId }) =>
  upToDate(context, caseId, () => readCards(context, caseId, personId)[0]!),
);

/** In the order of their times. */
export const listSightings = defineCall(
  'look',
  { ...PERSON, ...PAGE },
  (context, { caseId, personId, ...page }): CaseFace[] =>
    context.read((store) => {
      const { id } = found(store.people.get(caseId, personId), 'person in this case');
      return sightingsOf(
        store,
        context.actor,
        caseId,
        store.people.inOrderOfTime(id, page).map(({ faceId }) => faceId),
      );
    }),
);

export function readAllPeople(context: StoreContext, caseId: number) {
  return context.read((store) =>
    store.people.list(caseId, EVERYTHING).map(({ id, ...person }) => ({
      person: id,
      ...person,
      faces: store.people.facesOf(id).map((faceId) => {
        const face = caseFace(store, caseId, faceId);
        return { sighting: faceId, box: face.box, ...whereabouts(face) };
      }),
    })),
  );
}

/** Every person with every sighting, for programs. */
export const listAllPeople = defineCall('look', { caseId: ID }, async (context, { caseId }) => {
  viewPeople(context, { caseId });
  await upToDate(context, caseId, () => {});
  return context.offThread(import.meta.url, readAllPeople, caseId);
});

/** Gives some of a person's sightings a card of their own. @returns that person */
export const splitPerson = defineCall(
  'look',
  { ...PERSON, faceIds: z.array(ID).min(1) },
  (context, { caseId, personId, faceIds }): number =>
    context.write((store, _, log) => {
      const { id: from } = found(store.people.get(caseId, personId), 'person in this case');
      const leaving = new Set(faceIds);
      for (const faceId of leaving)
        if (store.people.ofFace(caseId, faceId) !== from)
          throw new Error(`Sighting ${faceId} is not on the card of person ${from}.`);
      if (leaving.size === store.people.facesOf(from).length)
        throw new Error('These are all of this person’s sightings. Leave at least one.');
      const id = store.people.add(caseId);
      for (const faceId of leaving) store.people.moveFace(caseId, faceId, id);
      for (const each of [from, id]) {
        store.people.setByHand(each);
        store.people.recount(each);
      }
      log('people-split', { case: caseId, person: from, into: id, faces: [...leaving] });
      return id;
    }),
);

/** The faces that share a frame with any of these. */
function facesBeside(store: Store, faceIds: number[]): Set<number> {
  const placed = store.people.placedWith(faceIds);
  const own = new Set(faceIds);
  return new Set(
    companionsOf(placed).flatMap((others, i) =>
      own.has(placed[i]!.faceId) ? others.map((other) => placed[other]!.faceId) : [],
    ),
  );
}

/** The user says that these are one person. @returns that person */
export const joinPeople = defineCall(
  'look',
  { caseId: ID, personIds: z.array(ID).min(2).max(500) },
  (context, { caseId, personIds }): number =>
    context.write((store, _, log) => {
      const [id = 0, ...others] = [...new Set(personIds)]
        .map((each) => found(store.people.get(caseId, each), `person ${each} in this case`).id)
        .toSorted((p, q) => p - q);
      if (others.length === 0) throw new Error('Name two different people.');
      for (const other of others) {
        const beside = facesBeside(store, store.people.facesOf(other));
        if (store.people.facesOf(id).some((faceId) => beside.has(faceId)))
          throw new Error(
            'These cards have faces from one frame, so they are not one person. Split such a face off first.',
          );
        store.people.merge(other, id);
      }
      store.people.setByHand(id);
      store.people.recount(id);
      log('people-joined', { case: caseId, people: [id, ...others] });
      return id;
    }),
);
