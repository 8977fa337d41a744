import { hash } from 'node:crypto';
import { globSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import {
  kindOf,
  PIPELINE,
  towerKeys,
  type Model,
  type ModelInfo,
  type ModelKind,
  type NetworkSpec,
  type Recogniser,
  type WeightFiles,
} from '../../domain/models/models.ts';
import type { ModelsStatus, ModelStatus } from '../../domain/models/system.ts';
import { messageOf } from '../../domain/shared/errors.ts';
import { byKey } from '../../domain/shared/keyed.ts';
import type { Calibration } from '../../domain/statistics/error-rates.ts';
import { retrainedModelsIn } from '../../formats/files/workspace-layout.ts';
import { ADAPTED, EIGHT_BIT, inEightBits, withAdapter } from '../../formats/models/adapters.ts';
import { calibrationPath, findCalibration, ownCalibrationPath } from '../../formats/models/calibrations.ts';
import { readCatalogue, type CatalogueEntry } from '../../formats/models/catalogue.ts';
import { readChoice } from '../../formats/models/choice.ts';
import { ModelFolder } from '../../formats/models/folder.ts';
import { readTrainedModel } from '../../formats/models/trained.ts';
import type { Settings } from '../shared/settings.ts';

const PAPERS_NETWORK = 'y1';

function keyOf({ name, architecture, files, preprocessing: { channels, mean, deviation } }: CatalogueEntry): string {
  const inputs = [PIPELINE[architecture], channels, mean, deviation, ...files.map(({ sha256 }) => sha256)];
  return `${name}@${hash('sha256', inputs.join()).slice(0, 12)}`;
}

function infoOf({ name, title, architecture, licence, megabytes, tested, accuracy, superseded }: ModelInfo): ModelInfo {
  return { name, title, architecture, licence, megabytes, tested, accuracy, superseded };
}

/** What a workspace has settled on, if anything. */
interface WorkspaceChoice {
  /** The model that an admin has put to use. */
  promoted(): string | undefined;
  /** The catalogue's recogniser that its searches have used by default. */
  kept(): string | undefined;
}

/** The catalogue, the models made or added on this machine, and which of them is in use. */
export class ModelLibrary {
  readonly catalogue: CatalogueEntry[];
  readonly #settings: Settings;
  readonly #workspace: WorkspaceChoice;
  readonly #path: string;
  /** Where adapters and calibrations are: the user's own, then those that come with Likeness. */
  readonly #extras: string[];
  /** Where models that are not in the catalogue are found by name. */
  readonly #homes: string[];
  #folder?: ModelFolder;
  #known = new Map<string, Recogniser>();

  constructor(settings: Settings, workspace: WorkspaceChoice) {
    this.catalogue = readCatalogue(settings.catalogue);
    this.#settings = settings;
    this.#workspace = workspace;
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
      `The catalogue has no ${kind ?? 'model'} named ${name}. It has: ${entries.map((each) => each.name).join(', ')}. "likeness models list" also has the adapted ones.`,
    );
  }

  #locate(entry: CatalogueEntry | undefined): Promise<WeightFiles | undefined> | undefined {
    return entry && (this.#folder ?? this.refresh()).locate(entry);
  }

  /** The name of a catalogue entry, if its weights are here. */
  async #ifPresent(name: string | undefined): Promise<string | undefined> {
    return (await this.#locate(this.catalogue.find((entry) => entry.name === name))) && name;
  }

  async #network(kind: ModelKind, name: string | undefined): Promise<[CatalogueEntry, NetworkSpec]> {
    const wanted = name ?? (this.#settings.models ? undefined : readChoice(this.#path)[kind]);
    for (const entry of wanted ? [this.entry(wanted, kind)] : this.catalogue.filter((each) => kindOf(each) === kind)) {
      const files = await this.#locate(entry);
      const { architecture, preprocessing, loadedMegabytes } = entry;
      const loadedBytes = loadedMegabytes && 1e6 * loadedMegabytes;
      if (files) return [entry, { ...files, key: keyOf(entry), architecture, preprocessing, loadedBytes }];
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

  /** A catalogue entry with its adapter and in 8 bits, as far as it has those. */
  async atItsBest(entry: string): Promise<Recogniser> {
    const stock = await this.#listed(entry);
    const adapted = await withAdapter(stock, this.#extras);
    return (adapted && (await inEightBits(adapted))) ?? adapted ?? stock;
  }

  /** The recogniser that the workspace keeps, or else the one that was installed last, or the best in the folder. */
  async #defaultEntry(): Promise<string> {
    return (await this.#ifPresent(this.#workspace.kept())) ?? (await this.#listed(undefined)).name;
  }

  /** @param extras where to look for its adapter */
  async #find(name: string, extras = this.#extras): Promise<Recogniser> {
    if (this.catalogue.some((entry) => entry.name === name)) return this.#listed(name);
    for (const home of name === basename(name) ? this.#homes : []) {
      const kept = await readTrainedModel(join(home, name), name);
      if (kept) return kept;
    }
    const trained = await readTrainedModel(resolve(name), resolve(name));
    if (!trained && name.endsWith(ADAPTED + EIGHT_BIT)) {
      const rounded = await inEightBits(await this.#find(name.slice(0, -EIGHT_BIT.length), extras));
      // An adapter that was made here has no ranges, so the name stays with the shipped one.
      if (!rounded && extras.length > 1) return this.#find(name, extras.slice(1));
      if (!rounded) throw new Error(`There is no model ${name}: the adapter in use has no ranges for 8 bits.`);
      return rounded;
    }
    if (trained || !name.endsWith(ADAPTED)) return trained ?? this.#listed(name);
    const base = await this.#find(name.slice(0, -ADAPTED.length));
    const adapted = await withAdapter(base, extras);
    if (!adapted) throw new Error(`The model ${base.name} has no adapter. "likeness adapt" makes one.`);
    return adapted;
  }

  async #remembered(key: string, find: () => Promise<Recogniser>): Promise<Recogniser> {
    const recogniser = this.#known.get(key) ?? (await find());
    this.#known.set(key, recogniser);
    return recogniser;
  }

  async #recogniser(name: string | undefined): Promise<Recogniser & Pick<Model, 'defaultOf'>> {
    if (name !== undefined) return this.#remembered(`named ${name}`, () => this.#find(name));
    const defaultOf = await this.#defaultEntry();
    return { ...(await this.#remembered(`best ${defaultOf}`, () => this.atItsBest(defaultOf))), defaultOf };
  }

  async detector(): Promise<NetworkSpec> {
    const [entry, detector] = await this.#network('detector', this.#settings.detector);
    return { ...detector, unrefined: entry.unrefined };
  }

  /** The named model or else the one in use: the one given as an option, or promoted, or the default. */
  async model(name = this.#settings.model ?? this.#workspace.promoted()): Promise<Model> {
    return this.#complete(await this.#recogniser(name));
  }

  /** The named model as it comes with Likeness, where an adapter that was made here has since taken its name. */
  async shipped(name: string): Promise<Model> {
    return this.#complete(await this.#remembered(`shipped ${name}`, () => this.#find(name, this.#extras.slice(1))));
  }

  async #complete(recogniser: Recogniser): Promise<Model> {
    const { id: aligned, spot } = recogniser.towers;
    const { idCrop: framing } = this.#settings;
    const towers = {
      id: framing === 'landmarks' ? aligned : { ...aligned, framing, key: `${aligned.key} ${framing}` },
      spot,
    };
    const calibration = this.#calibration(recogniser.name, towerKeys(towers), recogniser.folder);
    const usualLength = calibration?.usualLength;
    const checking = byKey(['id', 'spot'], (role) => ({
      ...towers[role],
      checks: usualLength ? { usualLength, alwaysUpsideDown: role === 'id' } : undefined,
    }));
    return { ...recogniser, detector: await this.detector(), towers: checking, calibration };
  }

  /** The model given as an option, or else the default as it was published. Adapters start there. */
  async stock(): Promise<Model> {
    return this.model(this.#settings.model ?? (await this.#defaultEntry()));
  }

  /** The same for the paper's trainings and experiments, which take its own network where that is here. */
  async forThePaper(): Promise<Model> {
    const own = this.#settings.model ? undefined : await this.#ifPresent(PAPERS_NETWORK);
    return own ? this.model(own) : this.stock();
  }

  /** The catalogue's first recogniser, where the workspace has kept another or this machine has installed another. */
  async #offer(current: Model | undefined): Promise<string | null> {
    const first = this.catalogue.find((entry) => kindOf(entry) === 'recogniser')!.name;
    if (!current?.defaultOf || current.defaultOf === first) return null;
    if (await this.#ifPresent(first)) return (await this.atItsBest(first)).name;
    return this.#settings.models ? null : first;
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
    const offered = await this.#offer(current);
    const offer = [...others, ...catalogue].find(({ name }) => name === offered) ?? null;
    return { folder: this.#path, readOnly: this.#settings.models !== undefined, problem, catalogue, others, offer };
  }
}
