// What leaves a workspace: a tar file, encrypted in the age format under a passphrase or a public key. Its last entry is a manifest with
// the SHA-256 of each other one. The standard `age` and `tar` open it too.

import { ReadableStream as NodeStream } from 'node:stream/web';
import { createReadStream } from 'node:fs';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { z } from 'zod';
import type { Sealing } from '../../domain/accounts/access.ts';

/** Each kind begins with an entry of its own, which tells it without reading the rest. */
export const FIRST_ENTRIES = {
  case: 'tables/cases/0.json',
  'review package': 'line-up.json',
  review: 'review.json',
  backup: 'likeness.sqlite',
};

export const ARCHIVE_KINDS = ['case', 'review package', 'review', 'backup'] as const;
export type ArchiveKind = (typeof ARCHIVE_KINDS)[number];

export const MANIFEST = 'manifest.json';

export const manifest = z.object({
  kind: z.enum(ARCHIVE_KINDS),
  schema: z.int(),
  /** Absent up to schema 6. */
  madeAt: z.string().default(''),
  sha256: z.record(z.string(), z.string()),
});

/** No part begins with a dot, so no entry can name a place outside its folder. */
const ENTRY_NAME = /^\w[\w.-]*(\/\w[\w.-]*)*$/;

/** What opens a server's scheduled backups. It is typed or pasted where a passphrase is asked for. */
const SECRET_KEY = /AGE-SECRET-KEY-[A-Z\d-]{59,}/;

/** Each entry's bytes must be read before the next is asked for. */
export async function* entriesOf({ path, passphrase }: Sealing): AsyncGenerator<{ name: string; bytes: Readable }> {
  const [{ Decrypter }, { extract }] = await Promise.all([import('age-encryption'), import('tar-stream')]);
  const decrypter = new Decrypter();
  decrypter.addPassphrase(passphrase.normalize('NFKC'));
  const secretKey = SECRET_KEY.exec(passphrase);
  if (secretKey) decrypter.addIdentity(secretKey[0]);
  const tar = extract();
  const file = createReadStream(path);
  try {
    const opened = await decrypter.decrypt(webStreamOf(file));
    const piped = pipeline(opened, tar);
    // A failure also ends the loop below, and a reader that stops early causes one.
    piped.catch(() => {});
    for await (const entry of tar) {
      const { name, type } = entry.header;
      if (type !== 'file' || !ENTRY_NAME.test(name)) throw new Error('It has an entry that Likeness does not write.');
      yield { name, bytes: Readable.from(entry) };
    }
    await piped;
  } finally {
    file.destroy();
  }
}

export function kindBeginningWith(name: string): ArchiveKind | undefined {
  return ARCHIVE_KINDS.find((kind) => FIRST_ENTRIES[kind] === name);
}

/** The page's type check reads this file too, and there Node's ReadableStream and the global one count as two types. */
export function webStreamOf(source: Readable): ReadableStream<Uint8Array>;
export function webStreamOf(source: Readable): unknown {
  return NodeStream.from(source);
}
