import { existsSync } from 'node:fs';
import { readFile, rm } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { z } from 'zod';
import { messageOf } from '../../domain/shared/errors.ts';
import { ADAPTED, EIGHT_BIT } from '../../formats/models/adapters.ts';
import { saveCard, saveTowers } from '../../formats/models/trained.ts';
import { defineCall } from '../shared/call.ts';
import { FLAG, NAME } from '../shared/fields.ts';
import { FILE } from '../shared/file-fields.ts';

/** Copies an ArcFace-style ONNX network to this machine's models, once it has embedded a crop. */
export const addModel = defineCall(
  'administer',
  {
    name: NAME,
    file: FILE,
    licence: NAME,
    researchOnly: FLAG,
    channels: z.enum(['rgb', 'bgr']),
    mean: z.number(),
    deviation: z.number().positive(),
  },
  async (context, request) => {
    const { name, channels, mean, deviation, researchOnly = false } = request;
    if (
      !/^[a-z\d][\w.-]{0,59}$/i.test(name) ||
      [ADAPTED, ADAPTED + EIGHT_BIT].some((end) => name.endsWith(end)) ||
      /^retrained-\d+$/.test(name)
    ) {
      throw new Error(
        `A model's name is made of letters, digits, dots and dashes, and "retrained-N" and "${ADAPTED}" are taken.`,
      );
    }
    const folder = join(context.settings.addedModels, name);
    if (existsSync(join(folder, 'card.json')) || context.models.catalogue.some((entry) => entry.name === name)) {
      throw new Error(`There is already a model named ${name}.`);
    }
    const preprocessing = { channels, mean, deviation };
    try {
      const { spot } = await saveTowers(folder, { spot: await readFile(request.file) }, preprocessing);
      await context.engine.run('tryTower', spot);
    } catch (error) {
      await rm(folder, { recursive: true, force: true });
      const wanted = 'an ONNX network that turns 3×112×112 floats into one embedding';
      throw new Error(`${resolve(request.file)} is not ${wanted}. ${messageOf(error)}`, { cause: error });
    }
    const licence = { name: request.licence, terms: 'As its publisher states them.', url: 'about:blank', researchOnly };
    await saveCard(folder, { licence, preprocessing, tested: false, accuracy: 'Added on this machine' });
  },
);
