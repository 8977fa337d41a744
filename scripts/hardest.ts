// Adds to a shipped calibration what one person's photos score in RMFRD, the set that the models know least well.
// It gives the upper end of each stated miss rate, and no threshold or false match rate depends on it.
import { join } from 'node:path';
import { genuineOf, type Labelled } from '../app/domain/calibration.ts';
import { KINDS, type Kind } from '../app/domain/condition.ts';
import type { Role } from '../app/domain/faces.ts';
import { byKey } from '../app/domain/keyed.ts';
import { AS_KIND } from '../app/domain/occlusion.ts';
import { PROTOCOLS } from '../app/store/datasets/protocols.ts';
import { saveCalibration } from '../app/store/models/calibrations.ts';
import { embedder } from '../bench/faces.ts';
import { DATA, inWorkbench } from '../bench/places.ts';

const BARE_PHOTOS_A_PERSON = 2;

export function addHardest(name: string, file: string): Promise<void> {
  return inWorkbench({ model: name }, async (context) => {
    const model = await context.models.model();
    const faces = embedder(context, model);
    const { id: everyBare, spot: masked } = await PROTOCOLS.rmfrd(join(DATA, 'rmfrd'));
    const people = Map.groupBy(everyBare, ({ person }) => person);
    const bare = [...people.values()].flatMap((own) => own.slice(0, BARE_PHOTOS_A_PERSON));

    /** Its masks are real. The other kinds are made of its bare faces. */
    async function ofKind(role: Role, kind: Kind): Promise<Labelled[]> {
      const found = await (kind === 'mask' ? faces(role, masked) : faces(role, bare, AS_KIND[role][kind]));
      return found.map((face) => ({ ...face, photo: face.file }));
    }

    const sitting = byKey(['id', 'spot'], () => byKey(KINDS, (): Labelled[] => []));
    for (const role of ['id', 'spot'] as const)
      for (const kind of KINDS) sitting[role][kind] = await ofKind(role, kind);
    const calibration = model.calibration!;
    for (const id of KINDS)
      for (const spot of KINDS) calibration.tables[id][spot].hardest = genuineOf(sitting.id[id], sitting.spot[spot]);
    await saveCalibration(file, calibration);
  });
}
