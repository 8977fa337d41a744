// How often two ID photos under one name are joined by their looks: those of one person, and those of two.
import { looksAlike } from '../app/domain/rosters/subjects.ts';
import { embedder } from './faces.ts';
import { inWorkbench } from './places.ts';
import { publicSets } from './sets.ts';

export function namesakes(): Promise<void> {
  return inWorkbench({}, async (context) => {
    const model = await context.models.model();
    const faces = embedder(context, model);
    const { lfw, london, mfr2, rmfrd } = await publicSets();
    const sets = {
      London: [...london.id, ...london.spot],
      'LFW test half': [...lfw.id, ...lfw.spot],
      'MFR2 unmasked': mfr2.id,
      'RMFRD unmasked': rmfrd.id,
    };
    for (const [name, photos] of Object.entries(sets)) {
      const all = await faces('id', photos);
      const tallies = { one: { pairs: 0, joined: 0 }, two: { pairs: 0, joined: 0 } };
      for (const [i, first] of all.entries()) {
        for (const second of all.slice(0, i)) {
          const tally = tallies[first.person === second.person ? 'one' : 'two'];
          tally.pairs++;
          tally.joined += Number(looksAlike(model.calibration!, first, second));
        }
      }
      const { one, two } = tallies;
      console.log(
        `${name}: joined ${one.joined} of ${one.pairs} pairs of one person, and ${two.joined} of ${two.pairs} of two`,
      );
    }
  });
}
