import { hash } from 'node:crypto';
import { globSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import type { Calibration } from '../../domain/error-rates.ts';
import { messageOf } from '../../domain/errors.ts';
import {
  kindOf,
  PIPELINE,
  towerKeys,
  type Model,
  type ModelInfo,
  type ModelKind,
  type NetworkSpec,
  type Recogniser,
} from '../../domain/models.ts';
import type { ModelsStatus, ModelStatus } from '../../domain/system.ts';
import { ADAPTED, EIGHT_BIT, inEightBits, withAdapter } from '../../store/models/adapters.ts';
import { calibrationPath, findCalibration, ownCalibrationPath } from '../../store/models/calibrations.ts';
import { readCatalogue, type CatalogueEntry } from '../../store/models/catalogue.ts';
import { readChoice } from '../../store/models/choice.ts';
import { ModelFolder } from '../../store/models/folder.ts';
import { readTrainedModel } from '../../store/models/trained.ts';
import { retrainedModelsIn } from '../../store/workspace.ts';
import type { Settings } from '../settings.ts';

function keyOf({ name, architecture, files, preprocessing: { channels, mean, deviation } }: CatalogueEntry): string {
  const inputs = [PIPELINE[architecture], channels, mean, deviation, ...files.map(({ sha256 }) => sha256)];
  return `${name}@${hash('sha256', inputs.join()).slice(0, 12)}`;
}

function infoOf({ name, title, architecture, licence, megabytes, tested, accuracy }: ModelInfo): ModelInfo {
  return { name, title, architecture, licence, megabytes, tested, accuracy };
}

/** The catalogue, the models made or added on this machine, and which of them is in use. */
export class ModelLibrary {
  readonly catalogue: CatalogueEntry[];
  readonly #settings: Settings;
  readonly #promoted: () => string | undefined;
  readonly #path: string;
  /** Where adapters and calibrations are: the user's own, then those that come with Likeness. */
  readonly #extras: string[];
  /** Where models that are not in the catalogue are found by name. */
  readonly #homes: string[];
  #folder?: ModelFolder;
  #known = new Map<string | undefined, Recogniser>();

  /** @param promoted names the model that the workspace has put to use, if any */
  constructor(settings: Settings, promoted: () => string | undefined) {
    this.catalogue = readCatalogue(settings.catalogue);
    this.#settings = settings;
    this.#promoted = promoted;
    this.#path = settings.models ?? settings.installedModels;
    this.#extras = [settings.installedModels, dirname(settings.catalogue)];
    this.#homes = [retrainedModelsIn(settings.workspace), settings.addedModels];
  }

  /** Looks at the folders afresh. */
  refresh(): ModelFolder {
    this.#known = new Map();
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

  #calibration(name: string, towers: Calibration['towers'], folder?: string): Calibration | null {
    const paths = this.#extras.map((each) => calibrationPath(each, name));
    return findCalibration(folder ? [...paths, ownCalibrationPath(folder)] : paths, towers);
  }

  async #listed(name: string | undefined): Promise<Recogniser> {
    const [entry, tower] = await this.#network('recogniser', name);
    return { ...infoOf(entry), towers: { id: tower, spot: tower }, trainedOn: [] };
  }

  async #find(name: string | undefined): Promise<Recogniser> {
    if (name === undefined) {
      const best = await this.#listed(undefined);
      const adapted = await withAdapter(best, this.#extras);
      return (adapted && (await inEightBits(adapted))) ?? adapted ?? best;
    }
    if (this.catalogue.some((entry) => entry.name === name)) return this.#listed(name);
    for (const home of name === basename(name) ? this.#homes : []) {
      const kept = await readTrainedModel(join(home, name), name);
      if (kept) return kept;
    }
    const trained = await readTrainedModel(resolve(name), resolve(name));
    if (!trained && name.endsWith(ADAPTED + EIGHT_BIT)) {
      const rounded = await inEightBits(await this.#find(name.slice(0, -EIGHT_BIT.length)));
      if (!rounded) throw new Error(`There is no model ${name}: the adapter in use has no ranges for 8 bits.`);
      return rounded;
    }
    if (trained || !name.endsWith(ADAPTED)) return trained ?? this.#listed(name);
    const base = await this.#find(name.slice(0, -ADAPTED.length));
    const adapted = await withAdapter(base, this.#extras);
    if (!adapted) throw new Error(`The model ${base.name} has no adapter. "likeness adapt" makes one.`);
    return adapted;
  }

  async #recogniser(name: string | undefined): Promise<Recogniser> {
    const recogniser = this.#known.get(name) ?? (await this.#find(name));
    this.#known.set(name, recogniser);
    return recogniser;
  }

  async detector(): Promise<NetworkSpec> {
    return (await this.#network('detector', this.#settings.detector))[1];
  }

  /** The named model or else the one in use: the one given as an option, or promoted, or the best with its adapter. */
  async model(name = this.#settings.model ?? this.#promoted()): Promise<Model> {
    const recogniser = await this.#recogniser(name);
    const [{ id: aligned, spot }, { idCrop: framing }] = [recogniser.towers, this.#settings];
    const towers = {
      id: framing === 'landmarks' ? aligned : { ...aligned, framing, key: `${aligned.key} ${framing}` },
      spot,
    };
    const calibration = this.#calibration(recogniser.name, towerKeys(towers), recogniser.folder);
    return { ...recogniser, detector: await this.detector(), towers, calibration };
  }

  /** The model given as an option, or else the best one as it was published. The paper's work and adapters start there. */
  async stock(): Promise<Model> {
    return this.model(this.#settings.model ?? (await this.#listed(undefined)).name);
  }

  /** The models that can be named and are not in the catalogue. */
  async #others(installed: ModelInfo[]): Promise<Model[]> {
    const kept = this.#homes.flatMap((cwd) => globSync('*/card.json', { cwd }).map(dirname).toSorted());
    const bases = [...installed.filter((entry) => kindOf(entry) === 'recogniser').map(({ name }) => name), ...kept];
    const models = await Promise.allSettled(
      [...bases.flatMap((name) => [name + ADAPTED + EIGHT_BIT, name + ADAPTED]), ...kept].map((name) =>
        this.model(name),
      ),
    );
    return models.flatMap((model) => (model.status === 'fulfilled' ? model.value : []));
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
    const found = await this.#others(catalogue.filter(({ installed }) => installed));
    if (current && ![...catalogue, ...found].some(({ name }) => name === current.name)) found.push(current);
    const others = found.map((other): ModelStatus => ({
      ...infoOf(other),
      installed: true,
      inUse: other.name === current?.name,
      calibrated: other.calibration !== null,
    }));
    const problem = typeof model === 'string' ? model : null;
    return { folder: this.#path, readOnly: this.#settings.models !== undefined, problem, catalogue, others };
  }
}
