import { hash } from 'node:crypto';
import { dirname } from 'node:path';
import { kindOf, type Model, type ModelKind, type NetworkSpec } from '../../domain/models.ts';
import type { ModelsStatus } from '../../domain/system.ts';
import { findCalibration } from '../../store/models/calibrations.ts';
import { readCatalogue, type CatalogueEntry } from '../../store/models/catalogue.ts';
import { readChoice } from '../../store/models/choice.ts';
import { ModelFolder } from '../../store/models/folder.ts';
import type { Settings } from '../settings.ts';
import { messageOf } from '../../domain/errors.ts';

/** Raise this when detection or alignment changes what a file yields, so that stored results are not mixed with new ones. */
const PIPELINE = 1;

function keyOf({ name, files, preprocessing: { channels, mean, deviation } }: CatalogueEntry): string {
  const inputs = [PIPELINE, channels, mean, deviation, ...files.map(({ sha256 }) => sha256)];
  return `${name}@${hash('sha256', inputs.join()).slice(0, 12)}`;
}

/** The catalogue, what of it is on this machine, and which of that is in use. */
export class ModelLibrary {
  readonly catalogue: CatalogueEntry[];
  readonly #settings: Settings;
  readonly #path: string;
  #folder?: ModelFolder;

  constructor(settings: Settings) {
    this.catalogue = readCatalogue(settings.catalogue);
    this.#settings = settings;
    this.#path = settings.models ?? settings.installedModels;
  }

  /** Looks at the folder afresh. */
  refresh(): ModelFolder {
    return (this.#folder = new ModelFolder(this.#path));
  }

  entry(name: string, kind?: ModelKind): CatalogueEntry {
    const entries = this.catalogue.filter((entry) => !kind || kindOf(entry) === kind);
    const entry = entries.find((each) => each.name === name);
    if (entry) return entry;
    throw new Error(
      `The catalogue has no ${kind ?? 'model'} named ${name}. It has: ${entries.map((each) => each.name).join(', ')}.`,
    );
  }

  async #network(kind: ModelKind, name: string | undefined): Promise<[CatalogueEntry, NetworkSpec]> {
    const wanted = name ?? (this.#settings.models ? undefined : readChoice(this.#path)[kind]);
    for (const entry of wanted ? [this.entry(wanted, kind)] : this.catalogue.filter((each) => kindOf(each) === kind)) {
      const files = await (this.#folder ?? this.refresh()).locate(entry);
      const { architecture, preprocessing } = entry;
      if (files) return [entry, { ...files, key: keyOf(entry), architecture, preprocessing }];
    }
    const missing = wanted ? `the model ${wanted}` : `a face ${kind}`;
    throw new Error(
      this.#settings.models
        ? `${this.#path} does not hold ${missing} with a SHA-256 from the catalogue. See "likeness models list".`
        : `Likeness needs ${missing}. Install it with "likeness models install${wanted ? ` ${wanted}` : ''}".`,
    );
  }

  #calibration(entry: CatalogueEntry): Model['calibration'] {
    const folders = [this.#settings.installedModels, dirname(this.#settings.catalogue)];
    return findCalibration(folders, entry.name, { id: keyOf(entry), spot: keyOf(entry) });
  }

  /** The named model, or else the one in use. */
  async model(name = this.#settings.model): Promise<Model> {
    const [entry, tower] = await this.#network('recogniser', name);
    const [, detector] = await this.#network('detector', this.#settings.detector);
    const { licence, tested } = entry;
    const towers = { id: tower, spot: tower };
    return {
      name: entry.name,
      researchOnly: licence.researchOnly,
      tested,
      detector,
      towers,
      calibration: this.#calibration(entry),
    };
  }

  async status(): Promise<ModelsStatus> {
    const folder = this.refresh();
    const model = await this.model().catch(messageOf);
    const inUse = typeof model === 'string' ? [] : [model.detector.key, model.towers.id.key];
    const catalogue = await Promise.all(
      this.catalogue.map(async (entry) => {
        const { name, title, architecture, licence, megabytes, tested, accuracy } = entry;
        const installed = (await folder.locate(entry)) !== undefined;
        const state = { installed, inUse: inUse.includes(keyOf(entry)), calibrated: this.#calibration(entry) !== null };
        return { name, title, architecture, licence, megabytes, tested, accuracy, ...state };
      }),
    );
    const problem = typeof model === 'string' ? model : null;
    return { folder: this.#path, readOnly: this.#settings.models !== undefined, problem, catalogue };
  }
}
