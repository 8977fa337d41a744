import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { turnOf } from '../../app/domain/faces/condition.ts';
import { distance, transformPoint } from '../../app/domain/faces/geometry.ts';
import { UNSEEN_SEED } from '../../app/domain/faces/occlusion.ts';
import { unrefined } from '../../app/domain/models/models.ts';
import { alignment } from '../../app/engine/align.ts';
import { DATA, has } from '../support/real.ts';
import { realSite } from '../support/site.ts';

const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;

async function setUp() {
  const { engine, models } = realSite()
    .open()
    .run((context) => context);
  const refined = await models.detector();
  const landmarksOf = async (bytes, detector) =>
    ((await engine.run('findOne', { bytes, detector, pick: 'central' })) as any).found.face?.landmarks;
  return { engine, refined, plain: unrefined(refined), landmarksOf };
}

describe.runIf(has.data)('the landmark refiner', () => {
  test('is nearer than the detector to where the landmarks were, under a covering that it never saw', async () => {
    const { engine, refined, plain, landmarksOf } = await setUp();
    const errors = await Promise.all(
      globSync(join(DATA, 'london/neutral_front/0[01]*.jpg')).map(async (file) => {
        const bytes = readFileSync(file);
        const bare = await landmarksOf(bytes, plain);
        const pasting = { cover: 'mask', seed: UNSEEN_SEED } as const;
        const { copy }: any = await engine.run('occlude', { bytes, detector: plain, pasting, format: 'jpeg' });
        const inCrop = (point) => transformPoint(alignment(bare), point);
        const errorOf = async (detector) =>
          mean((await landmarksOf(copy, detector)).map((point, i) => distance(inCrop(point), inCrop(bare[i]))));
        return [await errorOf(plain), await errorOf(refined)];
      }),
    );
    expect(errors.length).toBeGreaterThan(15);
    expect(mean(errors.map(([, after]) => after))).toBeLessThan(0.75 * mean(errors.map(([before]) => before)));
  });

  test('leaves a face that is turned far as the detector placed it', async () => {
    const { refined, plain, landmarksOf } = await setUp();
    let profiles = 0;
    for (const bytes of globSync(join(DATA, 'profiles/4[01]*/*-profile.jpg')).map((file) => readFileSync(file))) {
      const placed = await landmarksOf(bytes, plain);
      if (!placed || turnOf(placed) < 60) continue;
      expect(await landmarksOf(bytes, refined)).toEqual(placed);
      profiles++;
    }
    expect(profiles).toBeGreaterThan(10);
  });
});
