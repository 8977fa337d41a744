// Whether the window works on this computer or on a unit's server. The choice is kept, with the server's fingerprint.
import { z } from 'zod';
import type { Place, Whereabouts } from '../app/contract/index.ts';
import { isWorkspace, resolveSettings, serverIn, type Options } from '../app/contract/machine.ts';
import { fingerprintIn, serverUrlIn } from '../app/domain/shared/seats.ts';
import { preference } from './preferences.ts';

const SERVER = z.strictObject({
  url: z.string().transform(serverUrlIn),
  fingerprint: z.string().transform(fingerprintIn),
});
export const PLACE = z.union([z.literal('here'), SERVER]);

export class Places {
  readonly #options: Options;
  readonly #kept = preference('place', z.object({ place: PLACE, lastServer: SERVER.nullable() }));
  #isChoosing = false;

  constructor(options: Options) {
    this.#options = options;
  }

  /** It fails if the options name a server wrongly. */
  get whereabouts(): Whereabouts {
    const { workspace, models } = this.#options;
    const named = serverIn(this.#options) ?? ((workspace || process.env.LIKENESS_WORKSPACE) && 'here');
    if (named) return { place: named, left: null, lastServer: null, isFixed: true };
    // Somebody who has worked here, or has brought models to do so, is not asked.
    const isInUse = (): boolean => Boolean(models || process.env.LIKENESS_MODELS) || this.#hasWorkspace();
    const { place, lastServer } = this.#kept.read() ?? { place: isInUse() ? 'here' : null, lastServer: null };
    return {
      place: this.#isChoosing ? null : place,
      left: this.#isChoosing ? place : null,
      lastServer,
      isFixed: false,
    };
  }

  #hasWorkspace(): boolean {
    return isWorkspace(resolveSettings({}).workspace);
  }

  get #place(): Place {
    const { place } = this.whereabouts;
    if (!place) throw new Error('Choose first where to work.');
    return place;
  }

  /** What an engine process is started with. */
  engineStart(): { options: Options; server?: Exclude<Place, 'here'> } {
    const place = this.#place;
    return { options: this.#options, server: place === 'here' ? undefined : place };
  }

  /** Tells one workspace from another. */
  get key(): string {
    const place = this.#place;
    return place === 'here' ? resolveSettings(this.#options).workspace : place.url;
  }

  leave(): void {
    this.#isChoosing = true;
  }

  /** A page that has been shown evidence can reach no address of its own choice. */
  requireChoosing(): void {
    if (this.whereabouts.place) throw new Error('A place has been chosen already.');
  }

  moveTo(place: Place): void {
    this.requireChoosing();
    this.#kept.write({ place, lastServer: place === 'here' ? this.whereabouts.lastServer : place });
    this.#isChoosing = false;
  }
}
