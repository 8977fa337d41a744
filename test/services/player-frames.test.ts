/* oxlint-disable vitest/expect-expect -- expectExact asserts */
import { hash } from 'node:crypto';
import pMap from 'p-map';
import sharp from 'sharp';
import { beforeAll, describe, expect, test } from 'vitest';
import { framePicture, openVideo, readFrames } from '../../app/services/player/frames.ts';
import { openCase } from '../support/imports.ts';
import { asDav, converted, RATE } from '../support/media.ts';
import { numberedFilm, numberIn } from '../support/numbered.ts';
import { has } from '../support/real.ts';

const FRAMES = 96;
const walker = (frame) => (frame >= 50 && frame < 80 ? [{ person: 1, x: 3 * (frame - 40) }] : []);
const X264 = '-c:v libx264 -preset superfast -crf 14 -g 12';
const NO_B = `${X264} -bf 0`;
const upTo = (length) => Array.from({ length }, (_, i) => i);

async function numberOn(image: Uint8Array) {
  const { data, info } = await sharp(image).raw().toBuffer({ resolveWithObject: true });
  return numberIn({ data, ...info }, info.channels);
}

/** What each frame carries when ffmpeg simply decodes the file from its start. */
async function decodedNumbers(bytes, before = '') {
  const raw = await converted(
    bytes,
    '-vf scale=40:20 -fps_mode passthrough -pix_fmt rgb24 -f rawvideo',
    'a.raw',
    before,
  );
  return upTo(raw.length / 2400).map((i) => numberIn({ data: raw.subarray(2400 * i), width: 40, height: 20 }));
}

describe.runIf(has.ffmpeg)('the player gives exactly the frame that a number names', () => {
  let film;
  beforeAll(async () => void (film = await numberedFilm(FRAMES, walker)));

  /** @param videos by name: its bytes, the number that each frame carries, and whether it should be entered midway */
  async function expectExact(videos: Record<string, { bytes; carried?; stream?; seeks?; isDecoded? }>) {
    const { site, run, caseId, bring, faces } = openCase();
    async function one([file, { bytes, carried = upTo(FRAMES), stream = 1, seeks = true, isDecoded = false }]: any) {
      const [{ detectionId }] = await bring([site.put(file, bytes)]);
      const name = { caseId, detectionId, stream };
      const { steps, keyFrames, isRenumbered } = await run(openVideo, name);
      const { sha256, track, picture } = faces().findLast((face) => face.detectionId === detectionId);
      const index = run(({ read }) => read((store) => store.videos.index(sha256, stream)))!;
      expect
        .soft({ file, frames: steps.length, isRenumbered, seeks: keyFrames.length > 2, isDecoded: index.isDecoded })
        .toEqual({ file, frames: carried.length, isRenumbered: false, seeks, isDecoded });

      // Backwards, so that each starts ffmpeg anew: at the end, and across a key frame.
      for (const [frame, count] of [
        [carried.length - 3, 3],
        [keyFrames[3] - 2 || 30, 16],
      ]) {
        const shown = await run(readFrames, { ...name, frame, count, side: 160 });
        const got = await Promise.all(
          shown.map(async (each) => [each.frame, await numberOn(Buffer.from(each.jpeg, 'base64'))]),
        );
        expect.soft([file, got]).toEqual([file, upTo(count).map((i) => [frame + i, carried[frame + i]])]);
      }
      const whole = await (await run(framePicture, { ...name, frame: track.frame })).bytes();
      expect.soft([file, hash('sha256', whole), await numberOn(whole)]).toEqual([file, picture, carried[track.frame]]);
    }
    await pMap(Object.entries(videos), one, { concurrency: 3 });
  }

  const saved = async (options, name = 'a.mp4') => converted(film, options, name);

  test('in each kind of container, with and without an index, timestamps and reordering', async () => {
    const clock = (frame) => new Date(Date.UTC(2030, 0, 31) + (1000 * frame) / RATE + (frame >= 30 ? 3600e3 : 0));
    await expectExact({
      'trimmed.mp4': { bytes: await converted(film, '-c copy', 'a.mp4', '-ss 0.5'), carried: upTo(FRAMES).slice(6) },
      'a.avi': { bytes: await saved(X264, 'a.avi') },
      'a.asf': { bytes: await saved('-c:v wmv2 -q 2', 'a.asf') },
      'a.flv': { bytes: await saved('-c copy', 'a.flv') },
      'a.mpg': {
        bytes: await saved('-c:v mpeg2video -bf 2 -q 1 -b:v 5M -minrate 5M -maxrate 5M -bufsize 1M -f vob', 'a.mpg'),
      },
      'a.h264': { bytes: await saved(NO_B, 'a.h264') },
      'a.hevc': {
        bytes: await saved('-preset ultrafast -g 12 -x265-params log-level=none', 'a.hevc'),
        isDecoded: true,
      },
      'a.dav': { bytes: asDav(await saved(`${NO_B} -x264-params aud=1`, 'a.h264'), clock) },
    });
  });

  test('in a video that is turned, squeezed, interlaced, uneven in its frame rate, or one of two streams', async () => {
    const turned = await saved(`-vf transpose=clock ${X264}`);
    // The track header's matrix, for a quarter turn back.
    [0, -1, 0, 1, 0].forEach((value, i) => turned.writeInt32BE(value << 16, turned.indexOf('tkhd') + 44 + 4 * i));
    await expectExact({
      'turned.mp4': { bytes: turned },
      'fields.ts': {
        bytes: await saved(`-vf scale=160:160,setfield=tff -aspect 2 -flags +ildct+ilme ${X264}`, 'a.ts'),
      },
      'uneven.mkv': {
        bytes: await saved(`-vf select=lt(mod(n\\,7)\\,4) -fps_mode passthrough ${X264}`, 'a.mkv'),
        carried: upTo(FRAMES).filter((frame) => frame % 7 < 4),
      },
      'two.mkv': {
        bytes: await saved(
          `-filter_complex split[a][b];[a]trim=0:1[c];[b]trim=2,setpts=PTS-STARTPTS[d] -map [c] -map [d] ${X264}`,
          'a.mkv',
        ),
        carried: upTo(FRAMES).slice(2 * RATE),
        stream: 2,
      },
    });
  });

  test('in recordings that are joined, change their size, begin late, or have a hole', async () => {
    const halves = [await saved(`-t 3 ${NO_B}`, 'a.ts'), await saved(`-ss 3 -vf scale=480:240 ${NO_B}`, 'a.ts')];
    const late = (await saved(X264, 'a.ts')).subarray(188 * 8);
    const holed = async (options, name) => {
      const bytes = await saved(options, name);
      bytes.fill(0, Math.round(0.2 * bytes.length), Math.round(0.3 * bytes.length));
      return { bytes, carried: await decodedNumbers(bytes) };
    };
    await expectExact({
      'joined.ts': { bytes: Buffer.concat(halves) },
      'late.ts': { bytes: late, carried: upTo(FRAMES).slice(12) },
      'hole.ts': await holed('-c:v mpeg2video -g 4 -q 2', 'a.ts'),
      'hole.avi': { ...(await holed('-c:v mjpeg -q 2', 'a.avi')), seeks: false },
      'hole.mp4': { ...(await holed(NO_B.replace('-g 12', '-g 4'), 'a.mp4')), isDecoded: true },
    });
  });
});
