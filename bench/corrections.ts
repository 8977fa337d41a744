// How many people still stand out in frames that are dark, backlit, squeezed, aslant or combed.
import { repairsText } from '../app/domain/faces/repairs.ts';
import type { Photo } from '../app/domain/statistics/trials.ts';
import { sharp } from '../app/imaging/sharp.ts';
import { findFaces, type Located } from '../app/services/models/embed-files.ts';
import { combed, copiesWith, redrawn, type Defect } from './defects.ts';
import { embedder } from './faces.ts';
import { inWorkbench } from './places.ts';
import { profiles, publicSets } from './sets.ts';
import { othersIn, ownIn, Tally } from './tally.ts';

const PEOPLE = 60;
const GREY = '#787d82';

/** In the middle of a frame, where the face is about 70 px wide. */
function framed(width: number, height: number, side = 200): Defect {
  return async (image) => {
    const input = await image.resize(side, side).toBuffer();
    const frame = sharp({ create: { width, height, channels: 3, background: GREY } });
    return sharp(await frame.composite([{ input }]).removeAlpha().png().toBuffer());
  };
}

const then =
  (first: Defect, second: Defect): Defect =>
  async (image) =>
    second(await first(image));

const PAL = framed(704, 576);
const isOnPerson = (x: number, y: number): boolean => Math.hypot((x - 352) / 48, (y - 285) / 72) < 1;

export const FRAMES: Record<string, Defect> = {
  Clean: PAL,
  'At 8% brightness': then(PAL, (image) => image.linear(0.08, 0)),
  Backlit: then(
    PAL,
    redrawn((read, x, y) => (isOnPerson(x, y) ? 4 + 0.12 * read(x, y) : 240)),
  ),
  'At 704×288': then(PAL, (image) => image.resize(704, 288, { fit: 'fill' })),
  'At 960×1080': then(framed(1920, 1080, 300), (image) => image.resize(960, 1080, { fit: 'fill' })),
  'Turned by 135°': then(PAL, (image) => image.rotate(135, { background: GREY })),
  'Combed by 8 px': then(PAL, combed(8)),
};

export function corrections(): Promise<void> {
  return inWorkbench({}, async (context) => {
    const model = await context.models.model();
    const faces = embedder(context, model);
    const { lfw, london, mfr2, rmfrd } = await publicSets();
    const ids = await faces('id', london.id.slice(0, PEOPLE));
    for (const [name, defect] of Object.entries(FRAMES)) {
      const spots = await faces('spot', await copiesWith(defect, london.spot.slice(0, PEOPLE), 'jpeg'));
      const tally = new Tally();
      for (const id of ids)
        tally.add(
          id,
          othersIn(spots, id),
          ownIn(spots, id).map((face) => [face]),
          model.calibration!,
        );
      const [own, others] = [tally.trueLeads, tally.falseLeads].map(
        (all) => all.filter(({ happened }) => happened).length,
      );
      console.log(`${name}: of ${PEOPLE} people, ${own} stand out, and ${others} get a false lead when absent`);
    }

    const clean: Record<string, Photo[]> = {
      LFW: lfw.spot.slice(0, 1000),
      London: london.spot,
      MFR2: [...mfr2.id, ...mfr2.spot],
      RMFRD: [...rmfrd.id, ...rmfrd.spot],
      Profiles: (await profiles()).spot,
    };
    for (const [name, photos] of Object.entries(clean)) {
      const located: Located = new Map();
      await findFaces(
        context,
        model.detector,
        photos.map(({ file }) => ({ file })),
        { pick: 'central', located },
      );
      const found = [...located.values()].flatMap(({ face }) => face ?? []);
      const corrected = found.map(repairsText).filter(Boolean);
      const kinds = Map.groupBy(corrected, (text) => text.split(' ')[1]);
      console.log(
        `${name}: ${found.length} of ${photos.length} found;`,
        [...kinds].map(([kind, { length }]) => `${length} ${kind}`).join(', ') || 'none corrected',
      );
    }
  });
}
