// What leaves a workspace: a tar file, encrypted in the age format under a passphrase. Its last entry is a manifest with
// the SHA-256 of each other one. The standard `age` and `tar` open it too.
import { createReadStream, readFileSync, statSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { z } from 'zod';
import { checkSecret, type Sealing } from '../../domain/access.ts';
import { messageOf } from '../../domain/errors.ts';
import { hashing, writeDurably } from '../files.ts';
import { MIGRATIONS } from '../migrations/index.ts';

const MANIFEST = 'manifest.json';
/** No part begins with a dot, so no entry can name a place outside its folder. */
const ENTRY_NAME = /^\w[\w.-]*(\/\w[\w.-]*)*$/;

export const ARCHIVE_KINDS = ['case', 'review package', 'review', 'backup'] as const;
export type ArchiveKind = (typeof ARCHIVE_KINDS)[number];

const manifest = z.object({ kind: z.enum(ARCHIVE_KINDS), schema: z.int(), sha256: z.record(z.string(), z.string()) });

/** A path, or what to write as JSON. */
export type Entry = { name: string } & ({ path: string } | { json: unknown });

export async function writeArchive(
  { path, passphrase }: Sealing,
  kind: ArchiveKind,
  entries: Iterable<Entry>,
): Promise<void> {
  const [{ Encrypter }, { pack }] = await Promise.all([import('age-encryption'), import('tar-stream')]);
  const [encrypter, tar, hashes] = [new Encrypter(), pack(), new Map<string, string>()];
  encrypter.setPassphrase(checkSecret(passphrase, 'passphrase'));

  async function add(entry: Entry): Promise<void> {
    const { name } = entry;
    const bytes = 'json' in entry ? Buffer.from(JSON.stringify(entry.json)) : undefined;
    const [size, source] =
      'path' in entry
        ? [statSync(entry.path).size, createReadStream(entry.path)]
        : [bytes!.length, Readable.from([bytes])];
    await pipeline(
      hashing(source, (sha256) => hashes.set(name, sha256)),
      tar.entry({ name, size, mode: 0o600 }),
    );
    if (name.startsWith('originals/') && !name.endsWith(hashes.get(name)!)) {
      throw new Error(`The stored file ${name} has changed since it was imported.`);
    }
  }

  async function fill(): Promise<void> {
    for (const entry of entries) await add(entry);
    await add({ name: MANIFEST, json: { kind, schema: MIGRATIONS.length, sha256: Object.fromEntries(hashes) } });
    tar.finalize();
  }

  const sealed = await encrypter.encrypt(ReadableStream.from<Uint8Array>(Readable.from(tar)));
  fill().catch((error: Error) => tar.destroy(error));
  await writeDurably(path, sealed);
}

/** An archive that has been unpacked, and found whole. */
export interface Unpacked {
  kind: ArchiveKind;
  folder: string;
  names: string[];
  json(name: string): unknown;
}

async function unpack({ path, passphrase }: Sealing, folder: string): Promise<Unpacked> {
  const [{ Decrypter }, { extract }] = await Promise.all([import('age-encryption'), import('tar-stream')]);
  const [decrypter, tar, hashes] = [new Decrypter(), extract(), new Map<string, string>()];
  decrypter.addPassphrase(passphrase.normalize('NFKC'));
  const opened = await decrypter.decrypt(ReadableStream.from<Uint8Array>(createReadStream(path)));

  async function save(): Promise<void> {
    for await (const entry of tar) {
      const { name, type } = entry.header;
      if (type !== 'file' || !ENTRY_NAME.test(name)) throw new Error('It has an entry that Likeness does not write.');
      await writeDurably(
        join(folder, name),
        hashing(Readable.from(entry), (sha256) => hashes.set(name, sha256)),
      );
    }
  }
  const failure = (await Promise.allSettled([save(), pipeline(opened, tar)])).find(
    (each) => each.status === 'rejected',
  );
  if (failure) throw failure.reason;

  const json = (name: string): unknown => JSON.parse(readFileSync(join(folder, name), 'utf8'));
  const { kind, schema, sha256 } = manifest.parse(json(MANIFEST));
  if (schema > MIGRATIONS.length) throw new Error('It was made by a newer Likeness. Update Likeness to open it.');
  hashes.delete(MANIFEST);
  const names = [...new Set([...hashes.keys(), ...Object.keys(sha256)])];
  const wrong = names.find(
    (name) => hashes.get(name) !== sha256[name] || (name.startsWith('originals/') && !name.endsWith(sha256[name]!)),
  );
  if (wrong) throw new Error(`Its entry ${wrong} does not agree with its manifest.`);
  return { kind, folder, names, json };
}

/** Unpacks into `folder`, for as long as `use` takes. Nothing is used until all of it has been checked. */
export async function withArchive<T>(
  sealing: Sealing,
  folder: string,
  use: (archive: Unpacked) => Promise<T>,
): Promise<T> {
  try {
    const archive = await unpack(sealing, folder).catch((error: unknown) => {
      const cause = messageOf(error).includes('no identity matched')
        ? 'The passphrase is wrong.'
        : `It is damaged, or is not from Likeness. (${messageOf(error).split('\n')[0]})`;
      throw new Error(`${sealing.path} was refused, and nothing was taken from it. ${cause}`, { cause: error });
    });
    return await use(archive);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
