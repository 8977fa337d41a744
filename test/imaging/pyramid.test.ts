import { expect, test } from 'vitest';
import { placing } from '../../app/domain/faces/geometry.ts';
import { Pyramid } from '../../app/imaging/pyramid.ts';
import { drawPixels } from '../support/drawn.ts';

test('the identity changes no pixel, and a quarter turn moves each to its place', () => {
  const pixels = drawPixels([{ person: 1, x: 3, y: 5 }], { width: 81, height: 75 });
  const image = new Pyramid(pixels);
  expect(image.warp(placing([0, 0], [0, 0], 1), pixels)).toEqual(pixels);
  const turned = image.warp(placing([0, 0], [75, 0], 1, Math.PI / 2), { width: 75, height: 81 });
  expect(turned.data.subarray(3 * (3 * 75 + 69)).slice(0, 3)).toEqual(
    pixels.data.subarray(3 * (5 * 81 + 3)).slice(0, 3),
  );
});

test('fine stripes shrink to an even grey, without aliasing', () => {
  const data = Uint8Array.from({ length: 900 * 900 * 3 }, (_, i) => (Math.floor(i / 3) % 2) * 200);
  const small = new Pyramid({ width: 900, height: 900, data }).warp(placing([0, 0], [0, 0], 1 / 7), {
    width: 112,
    height: 112,
  });
  expect(new Set(small.data)).toEqual(new Set([100]));
});
