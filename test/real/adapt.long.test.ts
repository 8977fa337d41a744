import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readTrainingPeople } from '../../app/formats/datasets/people.ts';
import { DATA, has } from '../support/real.ts';
import { realSite } from '../support/site.ts';

const PASSPHRASE = 'correct horse battery';

test.runIf(has.data && has.tensorflow)(
  'a good adapter to the default model is installed and used, and searches with the shipped one still replay',
  async () => {
    const { json, put, env, folder } = realSite();
    for (const { name, images } of (await readTrainingPeople({ folder: join(DATA, 'lfw') })).slice(0, 1020))
      images.slice(0, 2).forEach((file, i) => put(`people/${name}/${i}.jpg`, readFileSync(file)));
    const search = ['search', join(DATA, 'london/neutral_front/001_03.jpg')];
    const stills = globSync(join(DATA, 'london/smiling_front/0[01]*.jpg'));
    const before = await json(...search, ...stills);

    const adapted = await json('adapt', 'people', '--steps', '4');
    expect(adapted).toMatchObject({ model: 'sface-2021-adapted', setAside: false });
    expect(adapted.folder).toBe(join(folder, 'home/models/adapters/sface-2021'));

    const { model, candidates } = await json(...search, ...stills);
    expect([before.model, model]).toEqual(['sface-2021-adapted-8bit', 'sface-2021-adapted']);
    expect(candidates.filter(({ standsOut }) => standsOut)).toMatchObject([
      { rank: 1, file: expect.stringContaining('001_08'), falseMatchRate: expect.any(Number) },
    ]);
    env.LIKENESS_PASSPHRASE = PASSPHRASE;
    await json('case', 'export', 'Unfiled', 'case.likeness');
    expect((await json('replay', 'case.likeness')).searches).toMatchObject([
      { reproduced: true },
      { reproduced: true },
    ]);
  },
);
