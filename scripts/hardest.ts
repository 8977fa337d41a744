// Adds to a shipped calibration what one person's photos score in RMFRD, the set that the models know least well.
// It gives the upper end of each stated miss rate, and no threshold or false match rate depends on it.
import { join } from 'node:path';
import { KINDS, type Kind } from '../app/domain/faces/condition.ts';
import type { Role } from '../app/domain/faces/faces.ts';
import { AS_KIND } from '../app/domain/faces/occlusion.ts';
import { byKey } from '../app/domain/shared/keyed.ts';
import { genuineOf, type Labelled } from '../app/domain/statistics/calibration.ts';
import { PROTOCOLS } from '../app/formats/datasets/protocols.ts';
import { saveCalibration } from '../app/formats/models/calibrations.ts';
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

    const calibrationSet = byKey(['id', 'spot'], () => byKey(KINDS, (): Labelled[] => []));
    for (const role of ['id', 'spot'] as const)
      for (const kind of KINDS) calibrationSet[role][kind] = await ofKind(role, kind);
    const calibration = model.calibration!;
    for (const [role, tables] of [
      ['id', calibration.tables],
      ['spot', calibration.footage],
    ] as const)
      for (const probe of tables ? KINDS : [])
        for (const spot of KINDS)
          tables![probe][spot].hardest = genuineOf(calibrationSet[role][probe], calibrationSet.spot[spot]);
    await saveCalibration(file, calibration);
  });
}
