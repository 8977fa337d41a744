// How many small, masked and turned faces are found in 1080p stills, among people of LFW's test half.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { quartersToUpright } from '../app/domain/faces/faces.ts';
import { treatmentFor } from '../app/domain/faces/occlusion.ts';
import { isRejection } from '../app/domain/shared/receipts.ts';
import type { Context } from '../app/services/context.ts';
import { inWorkbench, scratch } from './places.ts';
import { foundText, sittersOf, writeScene, type Sighting, type Sitter } from './scenes.ts';
import { publicSets } from './sets.ts';

const FRAME = { width: 1920, height: 1080 };
const PEOPLE = 500;
const WIDTHS = [16, 20, 24, 32, 64];

/** As many stills as these faces need, each face `width` px wide, in a grid. */
async function sheets(sitters: Sitter[], width: number, turning: boolean): Promise<Sighting[]> {
  const sides = sitters.map(({ box }) => Math.round(width / box[2]));
  const cell = Math.max(...sides) + 9;
  const columns = Math.floor(FRAME.width / cell);
  const rows = Math.floor(FRAME.height / cell);
  const placed = sitters.map((sitter, i) => ({
    ...sitter,
    side: sides[i]!,
    at: [(i % columns) * cell + (i % 7), (Math.floor(i / columns) % rows) * cell + (i % 5)] as const,
    quarterTurns: turning ? 1 + (i % 3) : 0,
  }));
  const folder: string = scratch();
  const truth: Sighting[] = [];
  for (let first = 0; first < placed.length; first += columns * rows) {
    truth.push(...(await writeScene(join(folder, `${first}.jpg`), FRAME, placed.slice(first, first + columns * rows))));
  }
  return truth;
}

/** A turned face counts only if it is seen to be turned. */
async function found({ engine, models }: Context, truth: Sighting[], turning: boolean): Promise<string> {
  const { detector, towers } = await models.model();
  const sightings = [...new Set(truth.map(({ file }) => file))].map(async (file) => {
    const analysis = await engine.run('analyse', { bytes: readFileSync(file), page: 0, detector, tower: towers.spot });
    if (isRejection(analysis)) throw new Error(analysis.reason);
    return analysis.faces.flatMap((face) =>
      turning === (quartersToUpright(face) !== 0) ? { file, box: face.box } : [],
    );
  });
  return foundText(truth, (await Promise.all(sightings)).flat());
}

export function detection(): Promise<void> {
  return inWorkbench({}, async (context) => {
    const files = (await publicSets()).lfw.id.slice(0, PEOPLE).map(({ file }) => file);
    const rows: Record<string, Record<string, string>> = {};
    for (const condition of ['clean', 'mask'] as const) {
      const sitters = await sittersOf(context, files, treatmentFor(condition)?.pasting);
      for (const turning of [false, true]) {
        const row: Record<string, string> = (rows[`${condition}${turning ? ', turned' : ''}`] = {});
        for (const width of WIDTHS.filter((each) => !turning || each >= 32))
          row[`${width} px`] = await found(context, await sheets(sitters, width, turning), turning);
      }
    }
    console.table(rows);
  });
}
