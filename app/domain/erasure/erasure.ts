// What an admin can erase, and what goes with it, in figures and in words.
import { count, listOf, namesText } from '../shared/wording.ts';

export type ErasureTarget =
  | { kind: 'case'; caseId: number }
  | { kind: 'subject'; caseId: number; subjectId: number }
  /** A roster's rows under a name that no photo bears. */
  | { kind: 'rows'; caseId: number; name: string }
  /** What a case's searches have of a standing roster's entry. */
  | { kind: 'entry'; caseId: number; name: string }
  | { kind: 'file'; caseId: number; sha256: string }
  /** A file that is not stored itself: the receipts of an unreadable one, or all that came out of a ZIP file. */
  | { kind: 'path'; caseId: number; name: string }
  /** Photos by their SHA-256. A case that holds one keeps it. */
  | { kind: 'training'; photos: string[] | 'all' };

/** Something that can be erased. */
export interface Holding {
  target: ErasureTarget;
  /** A subject's, or a file's whole path. */
  name: string;
  /** The other paths by which a file came. */
  aliases?: string[];
  /** What tells it from another of its name. */
  detail: string;
}

export interface Erased {
  files: number;
  receipts: number;
  searches: number;
  judgements: number;
  pairs: number;
  trainingPhotos: number;
  /** Of the files, those whose bytes stay for another case or a standing roster. */
  heldElsewhere: number;
  /** The retrained models that learnt from the files. They are kept. */
  models: string[];
  /** The unfinished retrainings that need the files. */
  cancelled: string[];
}

export interface ErasurePlan extends Erased {
  /** As in: the file “a.jpg” from the case “Robbery”. */
  what: string;
  /** What to type in the window, to be sure of it. */
  confirmation: string;
  /** The subjects, other than the one named, who lose their last photo and so their name. */
  alsoSubjects: string[];
}

function lossesText({ files, receipts, searches, judgements, pairs, trainingPhotos }: Erased): string {
  const parts = [
    files > 0 && count(files, 'file'),
    receipts > 0 && count(receipts, 'receipt'),
    searches > 0 && count(searches, 'search', 'searches'),
    judgements > 0 && count(judgements, 'judgement'),
    trainingPhotos > 0 && count(trainingPhotos, 'training photo'),
    pairs > 0 && count(pairs, 'training pair'),
  ];
  return listOf(parts) || 'no file';
}

function sideEffects({ heldElsewhere, models, cancelled }: Erased): string[] {
  return [
    heldElsewhere > 0 &&
      `The bytes of ${count(heldElsewhere, 'file')} stay for another case, or a standing roster, that holds them.`,
    cancelled.length > 0 && `That cancels the unfinished retraining of ${listOf(cancelled)}.`,
    models.length > 0 ? `These models were trained on them: ${models.join(', ')}.` : 'No model was trained on them.',
  ].filter((part) => part !== false);
}

export function erasurePlanText(plan: ErasurePlan): string {
  const { what, alsoSubjects } = plan;
  const also =
    alsoSubjects.length > 0 ? [`It takes the last photo, and so the name, of ${namesText(alsoSubjects)}.`] : [];
  return [`This erases ${what} for good: ${lossesText(plan)}.`, ...also, ...sideEffects(plan)].join(' ');
}

export function erasedText(erased: Erased): string {
  return [`Erased ${lossesText(erased)}.`, ...sideEffects(erased)].join(' ');
}
