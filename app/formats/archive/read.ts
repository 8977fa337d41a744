import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Sealing } from '../../domain/accounts/access.ts';
import { messageOf } from '../../domain/shared/errors.ts';
import { SCHEMA } from '../../domain/shared/schema.ts';
import { hashing, isDiskFull, writeDurably } from '../files/files.ts';
import { readPart } from '../files/sources.ts';
import { entriesOf, kindBeginningWith, MANIFEST, manifest, type ArchiveKind } from './format.ts';

/** An archive that has been unpacked, and found whole. */
export interface Unpacked {
  kind: ArchiveKind;
  /** Empty if it does not say. */
  madeAt: string;
  folder: string;
  names: string[];
  json(name: string): unknown;
}

async function refusal({ path }: Sealing, error: unknown): Promise<Error> {
  const head = await readPart(path, 0, 64).catch(() => []);
  const isToAKey = !Buffer.from(head).includes('-> scrypt');
  let cause = `It is damaged, or is not from Likeness. (${messageOf(error).split('\n')[0]})`;
  if (messageOf(error).includes('no identity matched'))
    cause = `The passphrase is wrong.${isToAKey ? ' This is a server’s scheduled backup: give the secret key in its place.' : ''}`;
  else if (isDiskFull(error)) cause = 'The workspace’s disk is too full to unpack it.';
  else if (!existsSync(path)) cause = 'There is no such file.';
  return new Error(`${path} was refused, and nothing was taken from it. ${cause}`, { cause: error });
}

/** Nothing is to be used until all of it has been checked. */
export async function unpack(sealing: Sealing, folder: string): Promise<Unpacked> {
  try {
    const hashes = new Map<string, string>();
    for await (const { name, bytes } of entriesOf(sealing)) {
      await writeDurably(
        join(folder, name),
        hashing(bytes, (sha256) => hashes.set(name, sha256)),
      );
    }
    const json = (name: string): unknown => JSON.parse(readFileSync(join(folder, name), 'utf8'));
    const { kind, schema, madeAt, sha256 } = manifest.parse(json(MANIFEST));
    if (schema > SCHEMA) throw new Error('It was made by a newer Likeness. Update Likeness to open it.');
    hashes.delete(MANIFEST);
    const names = [...new Set([...hashes.keys(), ...Object.keys(sha256)])];
    const wrong = names.find(
      (name) => hashes.get(name) !== sha256[name] || (name.startsWith('originals/') && !name.endsWith(sha256[name]!)),
    );
    if (wrong) throw new Error(`Its entry ${wrong} does not agree with its manifest.`);
    return { kind, madeAt, folder, names, json };
  } catch (error) {
    throw await refusal(sealing, error);
  }
}

/** Unpacks only the first entry, for a quick look. age vouches for each part as it is read. */
export async function unpackFirst(sealing: Sealing, folder: string): Promise<ArchiveKind> {
  try {
    for await (const { name, bytes } of entriesOf(sealing)) {
      const kind = kindBeginningWith(name);
      if (!kind) break;
      await writeDurably(join(folder, name), bytes);
      return kind;
    }
    throw new Error('It does not begin as any of its files does.');
  } catch (error) {
    throw await refusal(sealing, error);
  }
}
