// Gives a seat's call its files. They are linked into the staging area, where no erasure and no other call can disturb them.
import { link, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import pMap from 'p-map';
import type { z } from 'zod';
import { codedError, codeOf, messageOf, OFFER_AGAIN } from '../../domain/shared/errors.ts';
import { makeFolder } from '../../formats/files/files.ts';
import { FOR_A_SEAT } from '../../formats/files/workspace-layout.ts';
import type { Context } from '../context.ts';
import type { Crossing } from '../shared/file-fields.ts';
import type { Sent } from '../shared/given-files.ts';
import { grant, type Selection } from '../shared/grants.ts';
import { heldIn } from './offers.ts';
import type { Offer, Transfer } from './transfers.ts';

export interface FileField {
  key: string;
  schema: z.ZodType;
  crossing: Crossing;
}

type Input = Record<string, unknown>;
type Claim = FileField & { handle: string; transfer: Transfer };

/** All that is kept of a seat's name for a file, in a name on this disk. */
function endingOf(name: string): string {
  return /\.[a-z\d]{1,10}$/i.exec(name)?.[0] ?? '';
}

async function linkCopies(context: Context, offer: Offer, input: Input, folder: string): Promise<Sent['copies']> {
  const { files, uploads, destination } = offer;
  const hashes = files.flatMap((file) => ('sha256' in file && !uploads.has(file.sha256) ? file.sha256 : []));
  const isAsOffered = (['galleryId', 'caseName', 'rosterName'] as const).every(
    (part) => destination[part] === input[part],
  );
  const held = heldIn(context, isAsOffered ? destination : {}, hashes);
  makeFolder(folder);
  const copies = await pMap(
    files,
    async (file, i) => {
      if (!('sha256' in file)) return { status: file.status, reason: file.reason };
      const upload = uploads.get(file.sha256);
      const missing = (): Error => codedError(`The server does not have ${file.name}. Offer it again.`, OFFER_AGAIN);
      if (!upload && !held.has(file.sha256)) throw missing();
      const copy = join(folder, i + endingOf(file.name));
      await link(upload ? context.uploads.path(upload) : context.originals.path(file.sha256), copy).catch(
        (error: unknown) => {
          throw codeOf(error) === 'ENOENT' ? missing() : error;
        },
      );
      return copy;
    },
    { concurrency: 8 },
  );
  return new Map(files.map(({ name }, i) => [name, copies[i]!]));
}

/** The files of one call, and the seat's names for the paths that they have here. */
class Delivery {
  readonly sent: Sent = { listings: [], copies: new Map() };
  readonly #names = new Map<string, string>();

  async selectionFor(
    context: Context,
    { key, crossing, transfer }: Claim,
    input: Input,
    scratch: string,
  ): Promise<Selection> {
    if ((crossing.way === 'fetched') !== (transfer.way === 'out'))
      throw new Error(`"${key}" takes a handle from ${transfer.way === 'out' ? 'offerFiles' : 'reserveOutput'}.`);
    if (transfer.way === 'out') {
      const ending = endingOf(transfer.name);
      const stem = join(scratch, FOR_A_SEAT, 'file');
      this.#names.set(stem, transfer.name.slice(0, transfer.name.length - ending.length));
      return { paths: [stem + ending] };
    }

    const { paths, listing, files } = transfer;
    const folder = join(scratch, key);
    const copies = await linkCopies(context, transfer, input, folder);
    if (crossing.way === 'copied') {
      const copy = crossing.isFolder ? folder : copies.values().next().value;
      if (typeof copy !== 'string') throw new Error(`${paths[0]} cannot be read. ${copy?.reason ?? ''}`);
      this.#names.set(copy, paths[0] ?? '');
      return { paths: [copy] };
    }

    this.sent.listings.push({ paths, listing });
    for (const [name, copy] of copies) this.sent.copies.set(name, copy);
    const images = await pMap(
      files.flatMap((file, i) =>
        'pasted' in file && file.pasted ? { name: file.name, copy: i + endingOf(file.name) } : [],
      ),
      async ({ name, copy }) => ({ name, bytes: await readFile(join(folder, copy)) }),
    );
    return { paths, images };
  }

  /** A message or a result, with the seat's paths in it. */
  forTheSeat(value: unknown): unknown {
    if (this.#names.size === 0) return value;
    if (typeof value === 'string')
      return [...this.#names].reduce((text, [here, there]) => text.replaceAll(here, () => there), value);
    if (Array.isArray(value)) return value.map((each) => this.forTheSeat(each));
    if (value?.constructor !== Object) return value;
    return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, this.forTheSeat(each)]));
  }
}

/** @param call gets the input with its files, as a call on this machine would */
export async function withSeatFiles(
  context: Context,
  fields: FileField[],
  input: Input,
  call: (input: Input, sent: Sent) => Promise<unknown>,
): Promise<unknown> {
  const { transfers, uploads } = context;
  const claims = fields.map((field): Claim => {
    const handle = String(input[field.key]);
    const transfer = transfers.require(context, handle);
    void transfers.end(handle);
    return { ...field, handle, transfer };
  });
  await context.jobs.afterExclusive();
  const staged = context.stage();
  const delivery = new Delivery();
  let isHeld = false;
  try {
    const parsed = { ...input };
    for (const claim of claims)
      parsed[claim.key] = claim.schema.parse(grant(await delivery.selectionFor(context, claim, input, staged.folder)));
    const result = await call(parsed, delivery.sent);

    for (const { handle, transfer, crossing } of claims) {
      if (transfer.way === 'out') {
        transfers.hold(handle, transfer, join(staged.folder, FOR_A_SEAT), staged.release);
        isHeld = true;
      }
      // After a failure they stay, so that another try need not send them again.
      else if (!(crossing.way === 'copied' && crossing.isPreview))
        await pMap(transfer.uploads.values(), (each) => uploads.remove(each), { concurrency: 8 });
    }
    return delivery.forTheSeat(result);
  } catch (error) {
    if (error instanceof Error) error.message = String(delivery.forTheSeat(messageOf(error)));
    throw error;
  } finally {
    if (!isHeld) await staged.release();
  }
}
