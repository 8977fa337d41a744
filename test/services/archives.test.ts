import { globSync, readdirSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import { expect, test } from 'vitest';
import { entriesIn, ZipFiles } from '../../app/formats/zip.ts';
import { erase } from '../../app/services/erasure/erase.ts';
import { searchFiles } from '../../app/services/imports/search-files.ts';
import { photoOf } from '../support/drawn.ts';
import { put, scratch } from '../support/files.ts';
import { openCase, statuses } from '../support/imports.ts';
import { zipOf } from '../support/media.ts';

test('a nested ZIP gives a receipt an entry, and a face is traced to every entry that held it', async () => {
  const { site, run, caseId, faces } = openCase();
  const inner = await zipOf(
    { 'камера 1/監視.png': await photoOf(2, 1), 'notes.txt': 'Seen at the door' },
    { useUnicodeFileNames: true },
  );
  const letter = await zipOf({
    '[Content_Types].xml': '<Types/>',
    'word/document.xml': '<w/>',
    'word/media/image1.png': await photoOf(4),
  });
  const zip = site.put(
    'exhibit.bin',
    await zipOf({
      'a.png': await photoOf(1),
      '__MACOSX/._a.png': '\0\x05\x16\x07',
      'Thumbs.db': Buffer.of(0xd0, 0xcf, 0x11, 0xe0),
      'more/inner.dat': inner,
      'letter.docx': letter,
      'copy.png': await photoOf(2, 1),
    }),
  );
  const request = { photo: site.put('id.png', await photoOf(2)), stills: { paths: [zip] }, caseName: 'Case', top: 2 };
  const { search, candidates, receipts } = await run(searchFiles, request);
  expect(receipts.slice(1).map(({ file, entry, status }) => [file, entry, status])).toEqual([
    [zip, 'a.png', 'ok'],
    [zip, '__MACOSX/._a.png', 'unreadable'],
    [zip, 'Thumbs.db', 'unreadable'],
    [zip, 'copy.png', 'ok'],
    [zip, 'more/inner.dat/камера 1/監視.png', 'duplicate'],
    [zip, 'more/inner.dat/notes.txt', 'unreadable'],
    [zip, 'letter.docx/word/media/image1.png', 'ok'],
  ]);
  const entries = ['copy.png', 'more/inner.dat/камера 1/監視.png'];
  expect(candidates).toMatchObject(entries.map((entry) => ({ file: zip, entry })));
  expect(faces()[1].origins).toMatchObject(entries.map((entry) => ({ file: zip, entry })));
  expect(search.leftOut).toEqual({ unread: 1, faceless: 0, partly: 0, undone: 0 });

  await run(erase, { target: { kind: 'file', caseId, sha256: faces()[1].sha256 } });
  expect(run(({ read }) => read((store) => store.imports.counts(2)))).toEqual([
    { status: 'ok', files: 2 },
    { status: 'unreadable', files: 3 },
  ]);
});

test.each([
  ['[Content_Types].xml', 'media/image.bin', 'docProps/thumbnail.jpeg'],
  ['[Content_Types].xml', 'Documents/1/Resources/Images/1.JPG', 'Documents/1/Pages/1.fpage'],
  ['META-INF/manifest.xml', 'Pictures/1.png', 'Thumbnails/thumbnail.png'],
])('of a document with %s, %s is read, and not %s', async (...names) => {
  const document = put(scratch(), 'a', await zipOf(Object.fromEntries(names.map((name) => [name, 'text']))));
  expect(await new ZipFiles(scratch()).list(document)).toMatchObject({ files: [{ entry: names[1] }] });
});

test.each([
  ['code page 437', '5a8172696368', 'Zürich', false],
  ['UTF-8 without its flag', '5ac3bc72696368', 'Zürich', false],
  ['code page 866, with a Unicode path field', 'aaa0aca5e0a0', 'камера', true],
])('a name is read from %s', async (_, hex, name, withField) => {
  const raw = Buffer.from(hex, 'hex');
  const field = Buffer.from(`\x01....${name}`);
  field.writeUInt32LE(crc32(raw), 1);
  const extraField = new Map(withField ? [[0x7075, field]] : []);
  const zip = await zipOf({ [name]: 'text' }, { useUnicodeFileNames: false, encodeText: () => raw, extraField });
  expect(await entriesIn(put(scratch(), 'a.zip', zip))).toMatchObject([
    { filename: name, rawFilename: new Uint8Array(raw), bitFlag: { languageEncodingFlag: false } },
  ]);
});

test("an entry's name is never a path, and nothing is left behind", async () => {
  const { site, bring } = openCase();
  const names = ['../../../out.png', '/root.png', 'C:\\win.png', '..\\..\\back.png'];
  let bytes = (
    await zipOf(
      Object.fromEntries(
        await Promise.all(names.map(async (name, i) => ['wxyz'[i].repeat(name.length), await photoOf(i)])),
      ),
    )
  ).toString('latin1');
  for (const [i, name] of names.entries()) bytes = bytes.replaceAll('wxyz'[i].repeat(name.length), name);
  const receipts = await bring([site.put('a.zip', Buffer.from(bytes, 'latin1'))]);
  expect(receipts.map(({ entry, status }) => [entry, status])).toEqual(names.map((name) => [name, 'ok']));
  expect(globSync('**/*.png', { cwd: site.folder })).toEqual([]);
  expect(readdirSync(`${site.workspace}/staging`)).toEqual([]);
});

test('a ZIP that is too deep, swells too much, lies about a size, is locked or is damaged says so', async () => {
  const { site, bring } = openCase();
  const photo = await photoOf(1);
  let deep = photo;
  for (let level = 0; level < 6; level++) deep = await zipOf({ z: deep });
  const swelling = await zipOf({ zeros: Buffer.alloc(10e6) });
  const liar = Buffer.from(swelling);
  liar.writeUInt32LE(100, liar.lastIndexOf('PK\x01\x02') + 24);
  const plain = await zipOf({ 'a.png': photo }, { level: 0 });
  const files = {
    deep,
    bomb: await zipOf({ z: await zipOf(Object.fromEntries(Array.from({ length: 12 }, (_, i) => [i, swelling]))) }),
    liar,
    locked: await zipOf({ 'a.png': photo }, { password: 'secret' }),
    cut: plain.subarray(0, -30),
    flipped: Buffer.from(plain).fill(7, 200, 204),
    empty: await zipOf({}),
  };
  const receipts = await bring(Object.entries(files).map(([name, bytes]) => site.put(name, bytes)));
  const told = Object.entries(Object.groupBy(receipts, ({ name }) => name.split('/')[0])).map(([name, all]) => [
    name,
    [...new Set(all!.map(({ status, reason }) => `${status}: ${reason}`))].join(),
  ]);
  expect(Object.fromEntries(told)).toEqual({
    deep: expect.stringMatching(/^refused.*limit is 5 levels/),
    bomb: expect.stringMatching(/^refused.*times its size; the limit is 200/),
    liar: expect.stringMatching(/^unreadable.*damaged/),
    locked: expect.stringMatching(/^refused.*needs a password/),
    cut: expect.stringMatching(/^unreadable.*cut off/),
    flipped: expect.stringMatching(/^unreadable.*damaged/),
    empty: 'unreadable: It holds no file.',
  });
  expect(statuses(await bring([site.put('fine', plain)]))).toEqual(['fine/a.png ok']);
});
