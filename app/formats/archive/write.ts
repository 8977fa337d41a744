import { open } from 'node:fs/promises';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { checkSecret, type Sealing } from '../../domain/accounts/access.ts';
import { SCHEMA } from '../../domain/shared/schema.ts';
import { hashing } from '../files/files.ts';
import { claimOutput, type Output, type Placing } from '../files/outputs.ts';
import { entriesOf, kindBeginningWith, MANIFEST, webStreamOf, type ArchiveKind } from './format.ts';

/** A path, or what to write as JSON. */
export type Entry = { name: string } & ({ path: string } | { json: unknown });

/** A passphrase, or an age public key, whose secret key this machine then need not have. */
export type Lock = { passphrase: string } | { recipient: string };

export async function sealed(lock: Lock, kind: ArchiveKind, entries: Iterable<Entry>) {
  const madeAt = new Date().toISOString();
  const [{ Encrypter }, { pack }] = await Promise.all([import('age-encryption'), import('tar-stream')]);
  const encrypter = new Encrypter();
  if ('recipient' in lock) encrypter.addRecipient(lock.recipient);
  else encrypter.setPassphrase(checkSecret(lock.passphrase, 'passphrase'));
  const tar = pack();
  const hashes = new Map<string, string>();

  function addBytes(name: string, size: number, bytes: AsyncIterable<Uint8Array> | Uint8Array[]): Promise<void> {
    return pipeline(
      hashing(bytes, (sha256) => hashes.set(name, sha256)),
      tar.entry({ name, size, mode: 0o600 }),
    );
  }

  async function add({ name, ...content }: Entry): Promise<void> {
    if ('json' in content) {
      const bytes = Buffer.from(JSON.stringify(content.json));
      return addBytes(name, bytes.length, [bytes]);
    }
    // Size and bytes come from one opening, since a checkpoint may be replaced at any moment.
    await using file = await open(content.path);
    await addBytes(name, (await file.stat()).size, file.createReadStream({ autoClose: false }));
    if (name.startsWith('originals/') && !name.endsWith(hashes.get(name)!)) {
      throw new Error(`The stored file ${name} has changed since it was imported. "likeness verify" names it.`);
    }
  }

  async function fill(): Promise<void> {
    for (const entry of entries) await add(entry);
    await add({
      name: MANIFEST,
      json: { kind, schema: SCHEMA, madeAt, sha256: Object.fromEntries(hashes) },
    });
    tar.finalize();
  }

  const stream = await encrypter.encrypt(webStreamOf(Readable.from(tar)));
  fill().catch((error: Error) => tar.destroy(error));
  return stream;
}

/** A place for an encrypted file. Only the same passphrase can show what kind of file lies there already. */
export function claimSealed(sealing: Sealing, kind: ArchiveKind): Promise<Output> {
  checkSecret(sealing.passphrase, 'passphrase');
  return claimOutput(sealing.path, `a ${kind} under this passphrase`, async (path) => {
    for await (const { name } of entriesOf({ ...sealing, path })) return kindBeginningWith(name) === kind;
    return false;
  });
}

export interface Archive {
  write(entries: Iterable<Entry>, placing?: Placing): Promise<void>;
}

export async function claimArchive(sealing: Sealing, kind: ArchiveKind): Promise<Archive> {
  const output = await claimSealed(sealing, kind);
  return { write: async (entries, placing) => output.write(await sealed(sealing, kind, entries), placing) };
}
