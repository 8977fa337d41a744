import { resolve } from 'node:path';
import { Command, InvalidArgumentError, Option } from 'commander';
import type { Client } from '../../contract/calls.ts';
import { centreOf, type Point } from '../../domain/faces/geometry.ts';
import {
  boxAt,
  frameAt,
  spanResultText,
  sumsOf,
  takenText,
  type VideoName,
  type VideoSighting,
} from '../../domain/player/frames.ts';
import { positionText, spanIn, type TypedDetails } from '../../domain/shared/origin.ts';
import { count } from '../../domain/shared/wording.ts';
import { perform } from '../action.ts';
import { caseOption, positiveInteger, wholeNumber, withSpan } from '../options.ts';
import { table, type Report } from '../output.ts';

export const video = new Command('video').description(
  'list a video’s sightings, take one of its frames, or search every frame of a span',
);

/** A command on one stream of a video that the case has. */
function onVideo<Options>(
  name: string,
  work: (calls: Client, video: VideoName, options: Options) => Promise<Report>,
): Command {
  return video
    .command(name)
    .argument('<video>', 'its path, file name or SHA-256')
    .addOption(caseOption())
    .option('--stream <n>', 'which of its video streams, from 1', positiveInteger, 1)
    .action((typed: string, options: Options & { case: string; stream: number }, command: Command) =>
      perform(command, async ({ calls }) => {
        const { id: caseId } = await calls.caseNamed({ name: options.case });
        const detectionId = await calls.videoNamed({ caseId, name: /[/\\]/.test(typed) ? resolve(typed) : typed });
        return work(calls, { caseId, detectionId, stream: options.stream }, options);
      }),
    );
}

function sightingLines(sightings: VideoSighting[]): Iterable<string> {
  const rows = sightings.map(({ id, track }) => [
    String(id),
    `${positionText(track.firstSeen, 2)} to ${positionText(track.lastSeen, 2)}`,
    `${track.firstFrame} to ${track.lastFrame}`,
    String(track.frame),
  ]);
  return rows.length > 0 ? table(['Face', 'In view', 'Frames', 'Best frame'], rows) : [];
}

function pointIn(text: string): Point {
  const [, x, y] = /^(\d+(?:\.\d+)?), ?(\d+(?:\.\d+)?)$/.exec(text) ?? [];
  if (!x) throw new InvalidArgumentError('It must be two numbers of pixels, as in 640,360.');
  return [Number(x), Number(y)];
}

onVideo('sightings', async (calls, name) => {
  const { steps, streams } = await calls.openVideo(name);
  const sightings = await calls.listVideoSightings(name);
  return {
    json: { streams, frames: steps.length, sightings },
    lines: () => [
      `${count(steps.length, 'frame')}, ${count(sightings.length, 'sighting')}.`,
      ...sightingLines(sightings),
    ],
  };
}).description('list the faces that the case has in a video, with their frames');

async function placeOf(calls: Client, name: VideoName, faceId: number, frame: number): Promise<Point> {
  if (!(await calls.listVideoSightings(name)).some(({ id }) => id === faceId))
    throw new Error(`This video has no face ${faceId}. "likeness video sightings" lists them.`);
  const followed = boxAt(await calls.getTrackPath({ faceId }), frame);
  if (!followed)
    throw new Error(`Face ${faceId} was not followed through frame ${frame}. Give a point on it with --at.`);
  return centreOf(followed.box);
}

onVideo<{ frame: number; at?: Point; face?: number }>('take', async (calls, name, { frame, at, face: faceId }) => {
  const taken = await calls.takeFrame({ ...name, frame, at: faceId ? await placeOf(calls, name, faceId, frame) : at });
  if (!taken) {
    const { boxes } = await calls.listFacesInFrame({ ...name, frame });
    const choices = boxes.map((box) => `--at ${centreOf(box).map(Math.round).join()}`);
    throw new Error(
      boxes.length > 0
        ? `Frame ${frame} has ${count(boxes.length, 'face')}. Choose with ${choices.join(' or ')}.`
        : `No face was found in frame ${frame}. In the window, one can be marked by hand.`,
    );
  }
  const { id, file, box, track, picture } = taken.face;
  return { json: { face: id, isNew: taken.isNew, file, box, track, sha256: picture }, lines: () => [takenText(taken)] };
})
  .description('store one frame without loss, and make its face a face of the case')
  .requiredOption('--frame <n>', 'its number, from 0', wholeNumber)
  .option('--at <x,y>', 'a point on the face, if the frame has several', pointIn)
  .addOption(
    new Option('--face <n>', 'or the sighting, from "video sightings"').argParser(positiveInteger).conflicts('at'),
  );

const searching = onVideo<TypedDetails & { firstFrame?: number; lastFrame?: number }>(
  'search',
  async (calls, name, options) => {
    const { start, end } = spanIn(options);
    const positions = sumsOf((await calls.openVideo(name)).steps);
    if (1000 * start > positions.at(-1)!)
      throw new Error(`This video ends at ${positionText(positions.at(-1)! / 1000, 2)}.`);
    const { firstFrame = frameAt(positions, start), lastFrame = frameAt(positions, end - 0.002) } = options;
    const result = await calls.searchSpan({ ...name, firstFrame, lastFrame });
    const added = (await calls.listVideoSightings(name)).filter(({ id }) => result.added.includes(id));
    return {
      json: { ...result, firstFrame, lastFrame, added },
      lines: () => [spanResultText(result), ...sightingLines(added)],
    };
  },
);

withSpan(searching)
  .description('search every frame of a span, and add the sightings that the import missed')
  .addOption(new Option('--first-frame <n>', 'in place of --from').argParser(wholeNumber).conflicts('from'))
  .addOption(new Option('--last-frame <n>', 'in place of --to').argParser(wholeNumber).conflicts('to'));
