import { existsSync, readFileSync, statSync } from 'node:fs';
import { findPackageJSON } from 'node:module';
import { dirname, join, resolve } from 'node:path';
import envPaths from 'env-paths';
import { BACKENDS, DEVICES, type BackendName, type Device, type Framing } from '../../domain/models/models.ts';
import { fingerprintIn, serverUrlIn, type ServerAddress } from '../../domain/shared/seats.ts';

export const PACKAGE_JSON = findPackageJSON(import.meta.url)!;

export const { version: VERSION, description: DESCRIPTION }: Record<'version' | 'description', string> = JSON.parse(
  readFileSync(PACKAGE_JSON, 'utf8'),
);

export interface Settings {
  workspace: string;
  /** Where installing puts models. */
  installedModels: string;
  /** Where the models that an admin adds are kept. */
  addedModels: string;
  /** A read-only folder to take models from instead. */
  models?: string;
  catalogue: string;
  /** Where the diagnostic log is kept. */
  logs: string;
  /** Where installing a bundle puts ffmpeg. */
  bundledFfmpeg: string;
  /** The folder with ffmpeg and ffprobe. Without it, the system's are used. */
  ffmpeg?: string;
  model?: string;
  detector?: string;
  backend: BackendName;
  device: Device;
  idCrop: Framing;
  /** Says who acts, where the workspace has accounts. */
  token?: string;
}

export type Options = Partial<
  Record<
    'workspace' | 'models' | 'model' | 'detector' | 'backend' | 'device' | 'idCrop' | 'server' | 'fingerprint',
    string
  >
>;

/** A program may be named in place of its folder. */
function folderAt(path: string): string {
  return statSync(path, { throwIfNoEntry: false })?.isFile() ? dirname(path) : path;
}

function homeOf(env: NodeJS.ProcessEnv): string {
  return resolve(env.LIKENESS_HOME || envPaths('likeness', { suffix: '' }).data);
}

/** It does not depend on the other settings, which may be what is wrong. */
export function logsFolder(env = process.env): string {
  return join(homeOf(env), 'logs');
}

/** The server that the options or their variables name. A workspace given as an option outranks the variables. */
export function serverIn(options: Options, env = process.env): ServerAddress | undefined {
  const url = options.server || (!options.workspace && env.LIKENESS_SERVER);
  if (!url && options.fingerprint) throw new Error('--fingerprint needs --server.');
  if (!url) return undefined;
  const fingerprint = options.fingerprint || env.LIKENESS_FINGERPRINT;
  if (!fingerprint)
    throw new Error(
      'A server needs its --fingerprint, which "likeness serve" prints when it starts. Ask your admin for it.',
    );
  return { url: serverUrlIn(url), fingerprint: fingerprintIn(fingerprint) };
}

/** An option outranks its environment variable, which outranks the default. An empty variable counts as unset. */
export function resolveSettings(options: Options, env = process.env): Settings {
  const given = (name: keyof Options): string | undefined =>
    options[name] || env[`LIKENESS_${name.toUpperCase()}`] || undefined;
  const home = homeOf(env);
  const bundledFfmpeg = join(home, 'ffmpeg');
  const models = given('models');
  const backend = BACKENDS.find((name) => name === (given('backend') ?? BACKENDS[0]));
  if (!backend) throw new Error(`The back end must be ${BACKENDS.join(' or ')}, not ${given('backend')}.`);
  const device = DEVICES.find((name) => name === (given('device') ?? DEVICES[0]));
  if (!device) throw new Error(`The device must be ${DEVICES.join(' or ')}, not ${given('device')}.`);
  return {
    workspace: resolve(given('workspace') ?? join(home, 'workspace')),
    installedModels: join(home, 'models'),
    addedModels: join(home, 'added-models'),
    logs: logsFolder(env),
    models: models && resolve(models),
    catalogue: resolve(env.LIKENESS_CATALOGUE || join(dirname(PACKAGE_JSON), 'models', 'catalogue.json')),
    ffmpeg: env.LIKENESS_FFMPEG ? folderAt(resolve(env.LIKENESS_FFMPEG)) : [bundledFfmpeg].find(existsSync),
    bundledFfmpeg,
    token: env.LIKENESS_TOKEN?.trim() || undefined,
    model: given('model'),
    detector: given('detector'),
    backend,
    device,
    idCrop: options.idCrop === 'box' ? 'box' : 'landmarks',
  };
}
