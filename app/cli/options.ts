// Options and argument checks that several commands share.
import { InvalidArgumentError, Option } from 'commander';
import { COVERS } from '../domain/occlusion.ts';

export function positiveInteger(text: string): number {
  if (!/^[1-9]\d{0,14}$/.test(text)) throw new InvalidArgumentError('It must be a whole number from 1.');
  return Number(text);
}

export function yesOrNo(text: string): boolean {
  if (!/^(yes|no)$/i.test(text)) throw new InvalidArgumentError('It must be yes or no.');
  return text.toLowerCase() === 'yes';
}

export function anyNumber(text: string): number {
  if (text.trim() === '' || !Number.isFinite(Number(text)))
    throw new InvalidArgumentError('It must be a number, as in 127.5.');
  return Number(text);
}

export function positiveNumber(text: string): number {
  if (!(Number(text) > 0 && Number.isFinite(Number(text))))
    throw new InvalidArgumentError('It must be a number above 0, as in 0.01.');
  return Number(text);
}

export const seedOption = (): Option =>
  new Option('--seed <n>', 'the same seed gives the same result')
    .argParser((text) => String(positiveInteger(text)))
    .default('1');

export const coverOption = (): Option =>
  new Option('--cover <what>', 'what to paste; random is none, sunglasses or a mask').choices(COVERS).default('random');

export const templatesOption = (): Option =>
  new Option('--templates <dir>', 'your own transparent PNGs, in subfolders named sunglasses and masks');

export const excludeOption = (): Option =>
  new Option('--exclude <dir>', 'leave out the people who also have a subfolder here');
