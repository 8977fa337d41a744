import { cleanName } from '../domain/names.ts';
import type { Subject } from '../domain/records.ts';
import { caseFace } from './galleries.ts';
import type { Context } from './workbench.ts';

export function listSubjects(context: Context, caseId: number): Subject[] {
  context.permit('look', { caseId });
  return context.read((store) => store.subjects.list(caseId));
}

/** Says whose an ID photo is. The photos under one name are searched together. */
export function nameSubject(context: Context, caseId: number, faceId: number, typed: string | null): void {
  context.permit('investigate', { caseId });
  const name = typed?.trim() ? cleanName(typed) : null;
  context.write((store, _, log) => {
    store.subjects.assign(caseId, caseFace(store, caseId, faceId).id, name);
    log('subject', { case: caseId, face: faceId, named: name !== null });
  });
}
