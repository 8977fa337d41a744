// One file's crash, or its filling of a decoder's heap, must not touch another file's result.
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { crc32 } from 'node:zlib';
import { describe, expect, onTestFinished, test } from 'vitest';
import { MOST } from '../../app/domain/shared/file-kinds.ts';
import { decode } from '../../app/imaging/decode.ts';
import { draw } from '../support/drawn.ts';
import { put, scratch } from '../support/files.ts';
import { openCase, statuses } from '../support/imports.ts';
import { converted, nestedPdf, pdfOf, tiffOf } from '../support/media.ts';
import { ELECTRON, has, ROOT } from '../support/real.ts';

const photo = (person = 1) => draw([{ person }]);
const scan = async (person) => pdfOf([await photo(person).jpeg({ quality: 95 }).toBuffer()]);

/** Decodes files all at once in a new process. @returns what is wrong with each, and the most memory that it took */
async function decodeApart(files, program = process.execPath, env = {}) {
  const folder = scratch();
  const script = `
    import { readFileSync } from 'node:fs';
    import { decode } from ${JSON.stringify(pathToFileURL(join(ROOT, 'out/app/imaging/decode.js')))};
    const outcomes = await Promise.all(process.argv.slice(2).map((path) => decode(readFileSync(path))));
    const faults = outcomes.map(({ reason, caveat }) => reason ?? caveat);
    console.log(JSON.stringify({ faults, megabytes: process.resourceUsage().maxRSS / 1e3 }));`;
  const args = [put(folder, 'decode.mjs', script), ...files.map((bytes, i) => put(folder, `${i}`, bytes))];
  const options = { env: { ...process.env, ELECTRON_RUN_AS_NODE: '1', ...env } };
  return JSON.parse((await promisify(execFile)(program, args, options)).stdout);
}

test('a PDF of nested forms gets one refusal, and the PDFs around it are read', async () => {
  const { site, bring } = openCase();
  for (const person of [1, 2, 4, 5, 6, 7]) site.put(`scans/${person}.pdf`, await scan(person));
  site.put('scans/3.pdf', nestedPdf());
  const receipts = await bring([join(site.folder, 'scans')]);
  expect(statuses(receipts)).toEqual([1, 2, 3, 4, 5, 6, 7].map((n) => `${n}.pdf ${n === 3 ? 'refused' : 'ok'}`));
  expect(receipts.flatMap(({ reason }) => reason ?? [])).toEqual([expect.stringContaining('too intricate')]);
});

test.each([
  ['page', 500],
  ['pattern', 1000],
] as const)('nested forms in a %s are refused within %s MB', async (within, most) => {
  const { faults, megabytes } = await decodeApart([nestedPdf(within), await scan(1)]);
  expect(faults).toEqual([expect.stringContaining('too intricate'), null]);
  expect(megabytes).toBeLessThan(most);
});

test('a page that takes too long is given up, and the next is read', async () => {
  const { decodingSeconds } = MOST;
  onTestFinished(() => void Object.assign(MOST, { decodingSeconds }));
  MOST.decodingSeconds = 0.2;
  expect(await decode(nestedPdf('pattern'))).toEqual({
    status: 'refused',
    reason: expect.stringContaining('not read within 0.2 seconds'),
  });
  Object.assign(MOST, { decodingSeconds });
  expect(await decode(await scan(1))).toMatchObject({ caveat: null });
});

test.runIf(has.ffmpeg)("an image that would fill ImageMagick's heap is refused, and the others are read", async () => {
  const good = await converted(await photo().png().toBuffer(), '-c:v jpeg2000 -format j2k', 'a.j2k');
  // Its header claims 65,025 tiles of 64 channels each.
  const channels = Buffer.from('070101'.repeat(64), 'hex');
  const claiming = Buffer.concat([good.subarray(0, 42), channels, good.subarray(4 + good.readUInt16BE(4))]);
  claiming.writeUInt16BE(38 + channels.length, 4);
  claiming.writeUInt16BE(64, 40);
  for (const at of [8, 12]) claiming.writeUInt32BE(255, at);
  for (const at of [24, 28]) claiming.writeUInt32BE(1, at);
  const { faults, megabytes } = await decodeApart([good, claiming, good]);
  expect(faults).toEqual([null, expect.stringContaining('not enough memory'), null]);
  expect(megabytes).toBeLessThan(700);
});

describe.runIf(has.electron && process.platform === 'linux')('in Electron, where libvips is WebAssembly', () => {
  test("images that together overfill libvips's heap end as each does alone", async () => {
    const png = await photo().ensureAlpha().toColourspace('rgb16').png({ progressive: true }).toBuffer();
    png.writeUInt32BE(8e6, 16);
    png.writeUInt32BE(14, 20);
    png.writeUInt32BE(crc32(png.subarray(12, 29)), 29);
    const tiff = tiffOf(new Uint8Array(100), { 256: [9e6], 258: [16], 259: [8], 262: [2], 277: [3] });
    expect((await decodeApart([tiff, png, await photo().jpeg().toBuffer()], ELECTRON)).faults).toEqual([
      expect.stringContaining('faces may be lost'),
      expect.stringContaining('not enough memory'),
      null,
    ]);
  });

  test("a crash in one of libvips's threads costs only its file", async () => {
    // No file is known to crash libvips, so a marked one raises what Emscripten does then: an error that nothing catches.
    const trap = put(
      scratch(),
      'trap.cjs',
      `const { parentPort } = require('node:worker_threads');
    const on = parentPort?.on.bind(parentPort);
    if (on) parentPort.on = (event, listener) => on(event, (message) => {
      if (message.args?.[0] && Buffer.from(message.args[0]).includes('CRASH HERE')) throw new WebAssembly.RuntimeError('unreachable');
      listener(message);
    });`,
    );
    const good = await photo().jpeg().toBuffer();
    const files = [good, Buffer.concat([good, Buffer.from('CRASH HERE')]), good];
    const { faults } = await decodeApart(files, ELECTRON, { NODE_OPTIONS: `--require ${JSON.stringify(trap)}` });
    expect(faults).toEqual([null, expect.stringContaining('unreachable'), null]);
  });
});
