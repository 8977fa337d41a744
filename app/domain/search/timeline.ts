// Where and when one subject may have been. It never shows anybody else.
import type { CaseFace } from '../cases/records.ts';
import { count, sentences } from '../shared/wording.ts';
import { unscoredText } from './outcome-wording.ts';
import type { Candidate } from './searches.ts';

export const MOST_SIGHTINGS = 2000;

export interface TimelineSighting extends Pick<Candidate, 'face' | 'rank' | 'standsOut' | 'standing'> {
  searchId: number;
  /** The camera or, with none, the exhibit. */
  lane: string;
  /** In the case's zone, and corrected where the clock offset is known. */
  time: string | null;
  /** The same as an instant, for placing it. */
  seconds: number | null;
}

export interface Timeline {
  subject: string;
  zone: string;
  /** The subject's searches, from which it is made. */
  searchIds: number[];
  /** In order of time, and those with none last. */
  sightings: TimelineSighting[];
  /** How many more stand out than it has room for. */
  more: number;
  /** How many faces the latest search of each gallery has yet to score. */
  unscored: number;
}

export function laneOf({ origins }: CaseFace): string {
  return (
    origins.find(({ camera }) => camera)?.camera ||
    origins.find(({ exhibit }) => exhibit)?.exhibit ||
    'Camera not named'
  );
}

/** What a sighting's mark shows. */
export function reviewStateOf({
  standing,
}: Pick<Candidate, 'standing'>): 'unreviewed' | 'judged' | 'peer reviewed' | 'ruled out' {
  if (!standing) return 'unreviewed';
  if (standing.outcome === 'none') return 'ruled out';
  return standing.outcome === 'potential' && standing.peerReviewed ? 'peer reviewed' : 'judged';
}

export function timelineText({ sightings, zone, more, unscored }: Timeline): string {
  const unreviewed = sightings.filter(({ standing }) => !standing).length;
  return sentences(
    `${count(sightings.length, 'sighting')}, of which ${unreviewed.toLocaleString('en')} ${unreviewed === 1 ? 'has' : 'have'} not been reviewed. Times are in ${zone}.`,
    more > 0 && `${count(more, 'weaker sighting is', 'weaker sightings are')} left out.`,
    unscoredText(unscored),
    'Each is a lead, and a gap excludes nothing.',
  );
}
