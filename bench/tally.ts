import type { Role } from '../app/domain/faces/faces.ts';
import type { Calibration } from '../app/domain/statistics/error-rates.ts';
import { shuffled } from '../app/domain/statistics/sampling.ts';
import { searchesAmong } from '../app/domain/statistics/trial-searches.ts';
import { shareByPeople } from '../app/domain/statistics/verification.ts';
import type { Face } from './faces.ts';

const STATED = 0.001;

type Trials = { person: string; happened: boolean }[];

export function percent(share: number): string {
  return (100 * share).toFixed(1);
}

function shareText(trials: Trials): string {
  if (trials.length === 0) return 'none';
  const { rate, interval } = shareByPeople(trials);
  return `${percent(rate)} (${interval.map(percent).join('–')})`;
}

/** What came of many searches. */
export class Tally {
  readonly falseLeads: Trials = [];
  readonly trueLeads: Trials = [];
  readonly #stated: number[][] = [];
  pairs = 0;
  /** Of those, the ones that were rated at 0.1% or rarer. */
  hits = 0;

  /** @param own each list is one search in which the person is present */
  add(id: Face, strangers: Face[], own: Face[][], calibration: Calibration): void {
    const searches = searchesAmong(id, strangers, calibration);
    const errorRates = searches.absent();
    this.pairs += errorRates.length;
    this.hits += errorRates.filter(({ falseMatchRate }) => falseMatchRate! <= STATED).length;
    this.falseLeads.push({ person: id.person, happened: errorRates.some(({ standsOut }) => standsOut) });
    for (const faces of own) {
      const { found, stated } = searches.present(faces);
      this.trueLeads.push({ person: id.person, happened: found });
      if (stated && faces[0]!.group !== 'unsuitable') this.#stated.push(stated);
    }
  }

  get row(): Record<string, string> {
    const mean = (end: number): number => this.#stated.reduce((sum, each) => sum + each[end]!, 0) / this.#stated.length;
    return {
      'Rated 0.1%': `${((100 * this.hits) / this.pairs).toFixed(3)} (${this.hits})`,
      'False leads': shareText(this.falseLeads),
      'True leads': shareText(this.trueLeads),
      'Stated misses': this.#stated.length > 0 ? `${percent(mean(0))}–${percent(mean(1))}` : 'none',
    };
  }
}

export function othersIn(faces: Face[], id: Face): Face[] {
  return faces.filter(({ person }) => person !== id.person);
}

export function ownIn(faces: Face[], id: Face): Face[] {
  return faces.filter(({ person, file }) => person === id.person && file !== id.file);
}

export function unsuitableText(faces: Face[]): string {
  return shareText(faces.map(({ person, group }) => ({ person, happened: group === 'unsuitable' })));
}

/** Each ID photo among a few of its own kind and many others, drawn anew for each. */
export function amongOthers(
  { id: ids, spot }: Record<Role, Face[]>,
  own: number,
  crowd: Face[],
  size: number,
  calibration: Calibration,
) {
  const tally = new Tally();
  const others = shuffled(crowd, 'crowd');
  for (const [i, id] of ids.entries()) {
    const from = (i * size) % others.length;
    const majority = [...others.slice(from), ...others.slice(0, from)].filter(({ person }) => person !== id.person);
    const minority = shuffled(othersIn(spot, id), `${id.file} ${own}`).slice(0, own);
    const present = ownIn(spot, id)
      .slice(0, 1)
      .map((face) => [face]);
    tally.add(id, [...minority, ...majority.slice(0, size)], present, calibration);
  }
  return tally.row;
}
