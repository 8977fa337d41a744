// False leads among strangers whose pictures share a defect: all of a search's, and some among clean ones.
import { copiesWith, DEFECTS } from './defects.ts';
import { embedder } from './faces.ts';
import { inWorkbench } from './places.ts';
import { publicSets } from './sets.ts';
import { amongOthers, unsuitableText } from './tally.ts';

const PEOPLE = { withDefect: 100, clean: 500 };

export function sharedDefects(): Promise<void> {
  return inWorkbench({}, async (context) => {
    const model = await context.models.model();
    const faces = embedder(context, model);
    const { id: photos } = (await publicSets()).lfw;
    const crowd = await faces('spot', photos.slice(0, PEOPLE.clean));
    const rows: Record<string, object> = {};
    for (const [name, defect] of Object.entries(DEFECTS)) {
      const copies = await copiesWith(defect, photos.slice(-PEOPLE.withDefect));
      const set = { id: await faces('id', copies), spot: await faces('spot', copies) };
      const falseLeads = (own: number, clean: number) =>
        amongOthers(set, own, crowd, clean, model.calibration!)['False leads'];
      rows[name] = {
        Found: set.spot.length,
        Unsuitable: unsuitableText(set.spot),
        'False leads among them alone': falseLeads(Infinity, 0),
        '10 of them among clean faces': falseLeads(10, PEOPLE.clean),
        'All among clean faces': falseLeads(Infinity, PEOPLE.clean),
      };
    }
    console.table(rows);
  });
}
