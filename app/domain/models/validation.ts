// How a model does on a unit's own labelled photos. The findings name nobody, and nothing is inferred about a person.
import { KINDS, QUALITY_GROUPS, type Kind, type QualityGroup } from '../faces/condition.ts';
import type { Stamp } from '../shared/records.ts';
import type { Calibration, Rule } from '../statistics/error-rates.ts';
import { shuffled } from '../statistics/sampling.ts';
import { searchesAmong, type KnownFace, type PresentSearch } from '../statistics/trial-searches.ts';
import { shareByPeople, type Interval } from '../statistics/verification.ts';

/** With fewer people, a group's figures are shown as too few to tell, and count towards no ratio. */
export const FEWEST_IN_A_GROUP = 20;
/** Each search is among at most so many stills, and each person is sought in at most so many of their own. */
const MOST = { strangers: 5000, own: 10 };
const STATED_RATES = [0.1, 0.01, 0.001, 0.0001];

export interface ValidationPhoto {
  /** Absent if it gave none. */
  face?: Omit<KnownFace, 'person'>;
  /** Its value in each declared column, or an empty one. */
  labels: string[];
}

export interface ValidationPerson {
  id: ValidationPhoto;
  stills: ValidationPhoto[];
}

export interface Share {
  rate: number;
  interval: Interval;
  searches: number;
}

export interface Figures {
  people: number;
  tooFew: boolean;
  /** Searches with the person present in which they did not stand out. */
  misses: Share | null;
  /** The mean of the ranges that those lists stated. */
  statedMisses: Interval | null;
  /** Searches with the person absent in which somebody stood out. */
  falseLeads: Share | null;
}

export interface Breakdown {
  name: string;
  /** By `picture`, a false lead counts for the group of the stranger's still, and every search for each group. */
  of: 'person' | 'picture';
  groups: (Figures & { name: string })[];
  /** The highest rate over the lowest, among groups with enough people. A rate of 0 counts as one search. */
  worstRatio: Record<'misses' | 'falseLeads', { ratio: number; highest: string; lowest: string } | null>;
}

export interface Findings {
  stills: number;
  /** Of an ID photo and a stranger's still. */
  pairs: number;
  overall: Figures;
  columns: Breakdown[];
  conditions: Breakdown;
  /** Of the strangers' pairs, the share that was given each false match rate or less. */
  falseMatches: { stated: number; observed: number; pairs: number }[];
}

export interface Validation extends Findings, Stamp {
  model: string;
  towers: Calibration['towers'];
  rule: Rule;
  appVersion: string;
  /** The people whom the model was trained on, and of the others' photos those that were copies or could not be read. */
  leftOut: Record<'trainedOn' | 'photos', number>;
}

/** What a search keeps of a validation. */
export interface ValidationSummary extends Pick<Stamp, 'createdAt'> {
  people: number;
  falseLeads: Share;
  misses: Partial<Record<Kind, Share>>;
}

export const NO_FACE = 'no face';

function conditionOf({ face }: ValidationPhoto): QualityGroup | typeof NO_FACE {
  return face?.group ?? NO_FACE;
}

interface Searched {
  person: ValidationPerson;
  /** The strangers who stood out. Null if the ID photo gave no face. */
  falseLeads: ValidationPhoto[] | null;
  present: (PresentSearch & { still: ValidationPhoto })[];
}

function searchEverybody(people: ValidationPerson[], calibration: Calibration) {
  const faces = people.flatMap(({ stills }, person) =>
    stills.flatMap((still) => (still.face ? { ...still.face, person: String(person), still } : [])),
  );
  const gallery = shuffled(faces, 'validation').slice(0, MOST.strangers);
  const reached = STATED_RATES.map(() => 0);
  let pairs = 0;
  const searched = people.map((person, i): Searched => {
    const name = String(i);
    const strangers = gallery.filter((face) => face.person !== name);
    const searches = person.id.face && searchesAmong({ ...person.id.face, person: name }, strangers, calibration);
    const errorRates = searches?.absent() ?? [];
    pairs += errorRates.length;
    STATED_RATES.forEach(
      (rate, at) => (reached[at]! += errorRates.filter((each) => each.falseMatchRate! <= rate).length),
    );
    return {
      person,
      falseLeads: searches ? strangers.filter((_, at) => errorRates[at]!.standsOut).map(({ still }) => still) : null,
      present: person.stills.slice(0, MOST.own).map((still) => ({
        still,
        ...(searches && still.face
          ? searches.present([{ ...still.face, person: name }])
          : { found: false, stated: null }),
      })),
    };
  });
  const falseMatches = STATED_RATES.map((stated, at) => ({
    stated,
    observed: reached[at]! / pairs,
    pairs: reached[at]!,
  }));
  return {
    searched,
    stills: gallery.length,
    pairs,
    falseMatches: falseMatches.filter(({ stated }) => stated * pairs >= 1),
  };
}

/** @param outcomes each person's */
function shareOf(outcomes: boolean[][]): Share | null {
  const flags = outcomes.flatMap((own, person) => own.map((happened) => ({ person: String(person), happened })));
  return flags.length > 0 ? { ...shareByPeople(flags), searches: flags.length } : null;
}

/** @param counts which stills count, the person's own and the strangers' */
function figuresOf(searched: Searched[], counts: (still: ValidationPhoto) => boolean, people: number): Figures {
  const present = searched.map((each) => each.present.filter(({ still }) => counts(still)));
  const stated = present.flat().flatMap((each) => (each.stated ? [each.stated] : []));
  const mean = (end: 0 | 1): number => stated.reduce((sum, each) => sum + each[end], 0) / stated.length;
  return {
    people,
    tooFew: people < FEWEST_IN_A_GROUP,
    misses: shareOf(present.map((own) => own.map(({ found }) => !found))),
    statedMisses: stated.length > 0 ? [mean(0), mean(1)] : null,
    falseLeads: shareOf(searched.map(({ falseLeads }) => (falseLeads ? [falseLeads.some(counts)] : []))),
  };
}

function worstRatio(groups: Breakdown['groups'], measure: 'misses' | 'falseLeads') {
  const rates = groups
    .flatMap(({ name, tooFew, [measure]: share }) =>
      tooFew || !share ? [] : { name, rate: share.rate, counted: Math.max(share.rate, 1 / share.searches) },
    )
    .toSorted((p, q) => p.rate - q.rate);
  const lowest = rates[0];
  const highest = rates.at(-1);
  if (!lowest || !highest || lowest === highest) return null;
  return { ratio: Math.max(1, highest.rate / lowest.counted), highest: highest.name, lowest: lowest.name };
}

function byPicture(
  name: string,
  searched: Searched[],
  values: string[],
  valueOf: (still: ValidationPhoto) => string,
): Breakdown {
  const groups = values.flatMap((value) => {
    const counts = (still: ValidationPhoto): boolean => valueOf(still) === value;
    const people = searched.filter(({ person }) => person.stills.some(counts)).length;
    return people > 0 ? { name: value, ...figuresOf(searched, counts, people) } : [];
  });
  // A group with more stills draws more false leads, so a ratio of those would say nothing.
  return { name, of: 'picture', groups, worstRatio: { misses: worstRatio(groups, 'misses'), falseLeads: null } };
}

const NOT_GIVEN = 'not given';

/** A column is of the person if nobody has two values in it. */
function byColumn(name: string, column: number, searched: Searched[]): Breakdown {
  const valuesOf = ({ person: { id, stills } }: Searched): string[] => [
    ...new Set([id, ...stills].flatMap(({ labels }) => labels[column] || [])),
  ];
  if (searched.some((each) => valuesOf(each).length > 1)) {
    const values = [...new Set(searched.flatMap(valuesOf))].toSorted();
    return byPicture(name, searched, [...values, NOT_GIVEN], ({ labels }) => labels[column] || NOT_GIVEN);
  }
  const groups = [...Map.groupBy(searched, (each) => valuesOf(each)[0] ?? NOT_GIVEN)]
    .map(([value, members]) => ({ name: value, ...figuresOf(members, () => true, members.length) }))
    .toSorted((p, q) => p.name.localeCompare(q.name, 'en'));
  const ratios = { misses: worstRatio(groups, 'misses'), falseLeads: worstRatio(groups, 'falseLeads') };
  return { name, of: 'person', groups, worstRatio: ratios };
}

/** Seeks each person among everybody else's stills: once absent, and once with each still of their own added. */
export function validate(task: { people: ValidationPerson[]; columns: string[]; calibration: Calibration }): Findings {
  const { searched, ...totals } = searchEverybody(task.people, task.calibration);
  const conditions = byPicture('face condition', searched, [...QUALITY_GROUPS, NO_FACE], conditionOf);
  const searchable = conditions.groups.filter(({ name }) => KINDS.some((kind) => kind === name));
  return {
    ...totals,
    overall: figuresOf(searched, () => true, searched.length),
    columns: task.columns.map((name, column) => byColumn(name, column, searched)),
    conditions: { ...conditions, worstRatio: { misses: worstRatio(searchable, 'misses'), falseLeads: null } },
  };
}

/** None if it had too few people to tell. */
export function summaryOf({ createdAt, overall, conditions }: Validation): ValidationSummary | null {
  if (overall.tooFew || !overall.falseLeads) return null;
  const misses: ValidationSummary['misses'] = {};
  for (const kind of KINDS) {
    const group = conditions.groups.find(({ name }) => name === kind);
    if (group?.misses && !group.tooFew) misses[kind] = group.misses;
  }
  return { createdAt, people: overall.people, falseLeads: overall.falseLeads, misses };
}
