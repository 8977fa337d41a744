import { hash } from 'node:crypto';
import { dirname } from 'node:path';
import type { Calibration } from '../../domain/error-rates.ts';
import { messageOf } from '../../domain/errors.ts';
import { kindOf, PIPELINE, type Model, type ModelInfo, type ModelKind, type NetworkSpec } from '../../domain/models.ts';
import type { ModelsStatus } from '../../domain/system.ts';
import { findCalibration } from '../../store/models/calibrations.ts';
import { readCatalogue, type CatalogueEntry } from '../../store/models/catalogue.ts';
import { readChoice } from '../../store/models/choice.ts';
import { ModelFolder } from '../../store/models/folder.ts';
import { readTrainedModel } from '../../store/models/trained.ts';
import type { Settings } from '../settings.ts';

function keyOf({ name, files, preprocessing: { channels, mean, deviation } }: CatalogueEntry): string {
  const inputs = [PIPELINE, channels, mean, deviation, ...files.map(({ sha256 }) => sha256)];
  return `${name}@${hash('sha256', inputs.join()).slice(0, 12)}`;
}

function infoOf({ name, title, architecture, licence, megabytes, tested, accuracy }: ModelInfo): ModelInfo {
  return { name, title, architecture, licence, megabytes, tested, accuracy };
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

  #calibration(name: string, towers: Calibration['towers']): Calibration | null {
    return findCalibration([this.#settings.installedModels, dirname(this.#settings.catalogue)], name, towers);
  }

  async #recogniser(name: string | undefined): Promise<{ info: ModelInfo; towers: Model['towers'] }> {
    const listed = name === undefined || this.catalogue.some((entry) => entry.name === name);
    const trained = listed ? undefined : await readTrainedModel(name);
    if (trained) return trained;
    const [info, tower] = await this.#network('recogniser', name);
    return { info, towers: { id: tower, spot: tower } };
  }

  async detector(): Promise<NetworkSpec> {
    return (await this.#network('detector', this.#settings.detector))[1];
  }

  /** The named model, from the catalogue or a trained one's folder, or else the one in use. */
  async model(name = this.#settings.model): Promise<Model> {
    const {
      info,
      towers: { id: aligned, spot },
    } = await this.#recogniser(name);
    const { idCrop: framing } = this.#settings;
    const id = framing === 'landmarks' ? aligned : { ...aligned, framing, key: `${aligned.key} ${framing}` };
    const calibration = this.#calibration(info.name, { id: id.key, spot: spot.key });
    return { ...infoOf(info), detector: await this.detector(), towers: { id, spot }, calibration };
  }

  async status(): Promise<ModelsStatus> {
    const folder = this.refresh();
    const model = await this.model().catch(messageOf);
    const current = typeof model === 'string' ? undefined : model;
    const catalogue = await Promise.all(
      this.catalogue.map(async (entry) => {
        const key = keyOf(entry);
        const chosen = entry.name === current?.name;
        const calibration = chosen ? current.calibration : this.#calibration(entry.name, { id: key, spot: key });
        const installed = (await folder.locate(entry)) !== undefined;
        return {
          ...infoOf(entry),
          installed,
          inUse: chosen || key === current?.detector.key,
          calibrated: calibration !== null,
        };
      }),
    );
    if (current && !catalogue.some(({ name }) => name === current.name)) {
      catalogue.push({ ...infoOf(current), installed: true, inUse: true, calibrated: current.calibration !== null });
    }
    const problem = typeof model === 'string' ? model : null;
    return { folder: this.#path, readOnly: this.#settings.models !== undefined, problem, catalogue };
  }
}
