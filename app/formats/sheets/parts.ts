// A workbook is a ZIP file of parts that refer to each other. Only its XML is read: pictures stay in the file.
import { posix } from 'node:path';
import type { Inside } from '../../domain/imports/imports.ts';
import { MOST } from '../../domain/shared/file-kinds.ts';
import { isRejection } from '../../domain/shared/receipts.ts';
import { entriesIn, unpackedSize } from '../zip.ts';
import { allAt, parseXml, textAt, type Xml } from './xml.ts';

const XML = /\.(xml|rels)$/i;
const OF_NO_USE = /(^|\/)(charts|pivot\w+|externalLinks|customXml|\w*comments\d*|calcChain)[/.]/i;
const ABOUT_PICTURES = /(^|\/)(drawings|richData|cellimages)[/.]/i;
/** About what a ZIP file adds to each entry. */
const HEADER_BYTES = 400;

export interface Relation {
  /** The last word of its type, in lower case. */
  type: string;
  /** A part's name, or an address if it is external. */
  target: string;
  isExternal: boolean;
}

export class Parts {
  readonly #xml: Map<string, Uint8Array>;
  readonly #entries: Map<string, Inside>;

  constructor(xml: Map<string, Uint8Array>, names: string[]) {
    this.#xml = xml;
    this.#entries = new Map(names.map((entry, i) => [entry.toLowerCase(), { entry, chain: [i] }]));
  }

  /** A part's name is the same in any letter case. */
  entry(name: string): Inside | undefined {
    return this.#entries.get(name.toLowerCase());
  }

  text(name = ''): string {
    return new TextDecoder().decode(this.#xml.get(this.entry(name)?.entry ?? ''));
  }

  tree(name?: string): Promise<Xml> {
    return parseXml(this.text(name));
  }

  /** What a part refers to, by id. */
  async relationsOf(name = ''): Promise<Map<string | undefined, Relation>> {
    const { dir, base } = posix.parse(name);
    const relations = allAt(await this.tree(posix.join(dir, '_rels', `${base}.rels`)), 'Relationship');
    return new Map(
      relations.map((relation) => {
        const [id, type = '', target = '', mode] = ['@Id', '@Type', '@Target', '@TargetMode'].map((attribute) =>
          textAt(relation, attribute),
        );
        const isExternal = mode === 'External';
        const part = isExternal ? target : posix.resolve('/', dir, target).slice(1);
        return [id, { type: posix.basename(type).toLowerCase(), target: part, isExternal }];
      }),
    );
  }

  /** The workbook with only what its cells need, since hucre holds in memory all that it is given. */
  async cellsOnly(): Promise<Uint8Array> {
    const { Uint8ArrayReader, Uint8ArrayWriter, ZipWriter } = await import('@zip.js/zip.js');
    const parts = [...this.#xml].filter(([name]) => !ABOUT_PICTURES.test(name));
    const room = parts.reduce((sum, [, bytes]) => sum + bytes.length + HEADER_BYTES, 0);
    const zip = new ZipWriter(new Uint8ArrayWriter(room), {
      useWebWorkers: false,
      passThrough: true,
      compressionMethod: 0,
    });
    // Their checksums have been tested, and hucre does not test one of 0 again.
    for (const [name, bytes] of parts)
      await zip.add(name, new Uint8ArrayReader(bytes), { uncompressedSize: bytes.length, crc32: 0 });
    return zip.close();
  }
}

export function partOfType(relations: Map<unknown, Relation>, type: string): string | undefined {
  return relations.values().find((relation) => relation.type === type)?.target;
}

export async function partsOf(path: string): Promise<Parts> {
  const entries = await entriesIn(path);
  if (isRejection(entries)) throw new Error('It has too many pictures or other parts. Save it in parts.');
  const wanted = entries.filter(({ filename }) => XML.test(filename) && !OF_NO_USE.test(filename));
  if (unpackedSize(wanted) > MOST.sheetXmlMegabytes * 1e6)
    throw new Error(
      `Its cells unpack to more than the limit of ${MOST.sheetXmlMegabytes} MB. Save it in parts, or as CSV.`,
    );
  const xml = new Map<string, Uint8Array>();
  for (const entry of wanted) xml.set(entry.filename, new Uint8Array(await entry.arrayBuffer()));
  return new Parts(
    xml,
    entries.map(({ filename }) => filename),
  );
}
