import util from 'node:util';
import { messageOf } from '../../../domain/shared/errors.ts';

// tfjs-node-gpu 4.22 calls these two, which Node 23 removed.
Object.assign(util, {
  isArray: Array.isArray,
  isNullOrUndefined: (value: unknown) => value === null || value === undefined,
});

export const tf = await import('@tensorflow/tfjs-node-gpu').then(
  (module) => module.default,
  (error: unknown) => {
    throw new Error(
      'TensorFlow is missing. Search works without it, but training needs it. "npm run setup" tries to install it, ' +
        `which takes its download or micromamba, and a C++ compiler. (${messageOf(error).split('\n')[0]})`,
    );
  },
);
