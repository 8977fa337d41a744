// What a workspace holds, as the services and the window see it.
import type { Condition } from '../faces/condition.ts';
import type { Detection, Role } from '../faces/faces.ts';
import type { Size } from '../faces/geometry.ts';
import type { Origin } from '../shared/origin.ts';
import type { Stamp } from '../shared/records.ts';

/** Who allowed a case's searches. */
export interface Authorisation {
  authorisedBy: string;
  /** As in 2030-01-31. */
  authorisedOn: string | null;
  /** The reference of their decision. */
  authority: string;
}

export interface CaseDetails extends Authorisation {
  reference: string;
  /** Or legal basis. */
  purpose: string;
  /** As in 2030-01-31. */
  retainUntil: string | null;
  /** In which its times are shown and compared. Null until somebody sets it, or a still states one. */
  zone: string | null;
}

export interface Case extends Stamp, CaseDetails {
  id: number;
  name: string;
  /** Nothing in it can be erased. */
  legalHold: boolean;
}

export function isOverdue({ retainUntil }: CaseDetails): boolean {
  return retainUntil !== null && new Date(`${retainUntil}T23:59:59`) < new Date();
}

/** A person sought, with their ID photos. */
export interface Subject {
  id: number;
  name: string;
  /** From a roster. It is also the end of the name. */
  reference: string | null;
  faceIds: number[];
}

export interface OriginalsCheck {
  files: number;
  faults: { sha256: string; state: 'changed' | 'missing'; heldAs: Record<'case' | 'file', string>[] }[];
}

export interface Gallery {
  id: number;
  caseId: number;
  role: Role;
  name: string;
  faces: number;
}

/** A face followed through a video. Times are seconds from the video's start. */
export interface InVideo {
  /** From 1. */
  stream: number;
  /** The track's best frame, from 0. */
  frame: number;
  seconds: number;
  firstSeen: number;
  lastSeen: number;
  firstFrame: number;
  lastFrame: number;
  sightings: number;
  /** Of the video, if it says. */
  length: number | null;
}

/** Another frame of a track: one that counts towards its score, or the scene near its best frame. */
export interface TrackFrame {
  position: number;
  combined: boolean;
  seconds: number;
}

export interface Face extends Detection {
  id: number;
  detectionId: number;
  sha256: string;
  /** The SHA-256 of the stored image that it is in: the original, or one of its pages or frames. */
  picture: string;
  /** The size of that image, upright. */
  image: Size;
  /** From 1, in a PDF or a file with several. */
  page: number | null;
  track: InVideo | null;
  /** An ID document's smaller copy of its portrait. */
  ghost: boolean;
  /** As the file states it. */
  takenAt: string | null;
  /** Known once the face has been embedded. */
  condition: Condition | null;
}

/** A face in a frame that somebody took, as the detector or they marked it, or one that a search of every frame found. */
export type PlayerKind = 'taken' | 'taken and marked' | 'found';

/** Of a face whose landmarks were set by hand, or that the player has added. */
export interface Marking {
  /** A corrected face takes the place of another. A marked one had been missed. */
  kind: 'corrected' | 'marked' | PlayerKind | 'taken back';
  /** The detector's run over its image. It and the author are not known of a face from schema 6. */
  detectionId: number | null;
  createdBy: string | null;
}

/** A face with the name under which its case knows the original. */
export interface CaseFace extends Face {
  file: string;
  /** Every way by which the case got it. The one that says most is first. */
  origins: Origin[];
  subject: string | null;
  subjectId: number | null;
  /** The case's. */
  zone: string;
  marking: Marking | null;
  /** Who gave its file a time, if that states none. */
  timeTyped: Stamp | null;
}

export interface GalleryFace extends CaseFace {
  /** Its ID photo shows several faces, and nobody has yet picked one. */
  undecided: boolean;
}
