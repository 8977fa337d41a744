import type { Random } from '../../domain/shared/random.ts';
import {
  BLACK,
  clamp,
  EYE_LINE,
  inside,
  paintTemplate,
  ridge,
  roundedBox,
  WHITE,
  type Colour,
  type Template,
} from './template.ts';

/** `droop` pulls a lens's lower edge outwards, and `lift` raises its outer corner. */
const SHAPES = [
  { name: 'wayfarer', width: 15.5, above: 8.5, below: 12.5, squareness: 3.2, droop: -0.1, lift: 0.06, metal: 0 },
  { name: 'aviator', width: 16, above: 8.5, below: 16, squareness: 2.5, droop: 0.22, lift: 0, metal: 1 },
  { name: 'round', width: 13.5, above: 11.5, below: 13, squareness: 2, droop: 0, lift: 0, metal: 0.6 },
  { name: 'cat-eye', width: 16, above: 8.5, below: 12, squareness: 2.7, droop: -0.2, lift: 0.2, metal: 0 },
  { name: 'oversized', width: 17, above: 12, below: 17, squareness: 3, droop: 0.08, lift: 0, metal: 0.2 },
  { name: 'narrow', width: 15.5, above: 6.5, below: 8.5, squareness: 3.8, droop: 0, lift: 0, metal: 0.5 },
  { name: 'wraparound', width: 19.5, above: 8.5, below: 11.5, squareness: 3, droop: -0.15, lift: 0.08, metal: 0 },
];

// prettier-ignore
const COLOURS = {
  plastic: [[14, 14, 16], [14, 14, 16], [24, 22, 22], [30, 30, 36], [66, 38, 20], [24, 32, 66], [104, 24, 28], [222, 218, 208]],
  metal: [[190, 162, 98], [172, 174, 180], [66, 66, 72], [24, 24, 26]],
  tint: [[8, 8, 10], [8, 8, 10], [22, 24, 28], [14, 28, 22], [46, 24, 12], [14, 20, 42], [40, 18, 32]],
  mirror: [[170, 182, 196], [52, 112, 200], [214, 140, 52], [56, 160, 140]],
} satisfies Record<string, Colour[]>;

const TEMPLE_END = 43;

export function drawSunglasses({ between, pick, chance }: Random): Template {
  const shape = pick(SHAPES);
  const width = shape.width * between(0.94, 1.06);
  const above = shape.above * between(0.9, 1.12);
  const below = shape.below * between(0.88, 1.12);
  const squareness = shape.squareness * between(0.95, 1.15);
  const metal = chance(shape.metal);
  const [frame, rim] = metal ? [pick(COLOURS.metal), between(0.6, 1)] : [pick(COLOURS.plastic), between(1.4, 2.8)];
  const centre = Math.max(between(18.5, 20), width + 1.5);
  const level = EYE_LINE + between(-1, 2);
  const tint = pick(COLOURS.tint);
  const density = between(0.9, 1.04);
  const fade = chance(0.3) ? between(0.1, 0.3) : 0;
  const [sky, sheen] = chance(0.2)
    ? [pick(COLOURS.mirror), between(0.55, 0.85)]
    : [COLOURS.mirror[0]!, between(0.04, 0.24)];
  const horizon = { level: between(-3, 6), slope: between(-0.2, 0.2), phase: between(0, 6) };
  const glint = { x: between(-9, 9), y: between(-6, 1), width: between(1.2, 5), strength: between(0.1, 0.6) };

  function lensEdge(x: number, y: number): number {
    const outwards = Math.abs(x) - centre;
    const down = y + shape.lift * outwards;
    return roundedBox(outwards - shape.droop * Math.max(0, down), down, width, down < 0 ? above : below, squareness);
  }

  return paintTemplate((x, row, brush) => {
    const y = row - level;
    if (Math.abs(y) > 28) return;
    const edge = lensEdge(x, y);
    const side = Math.abs(x);
    brush(BLACK, 0.3 * inside(lensEdge(x, y - 2.5), 5));

    const bar = (height: number, from: number, to: number, thickness: number): number =>
      inside(Math.max(Math.abs(y - height) - thickness, from - side, side - to));
    const bridge =
      bar(-0.45 * above + 0.05 * x * x, -1, 8, 0.75 * rim) +
      (shape.name === 'aviator' ? bar(-0.95 * above, -1, 14, 0.45) : 0);
    const temple = bar(-0.5 * above - shape.lift * width, centre, TEMPLE_END, 0.8 * rim);
    const framed = clamp((bridge + temple) * inside(-edge) + inside(Math.abs(edge + 0.3 * rim) - 0.6 * rim));

    // Both lenses reflect the same scene, so it is not mirrored between them.
    const lens = inside(edge);
    const across = x - Math.sign(x) * centre;
    const skyline =
      horizon.level + horizon.slope * across + 0.012 * across ** 2 + Math.sin(0.5 * across + horizon.phase);
    brush(tint, lens * (density - fade * clamp(y / below)));
    brush(sky, lens * sheen * (0.25 + 0.75 * inside(y - skyline, 6)) * clamp(-edge / 5 + 0.4));
    brush(WHITE, lens * glint.strength * ridge(across - glint.x + 0.4 * y, glint.width) * ridge(y - glint.y, 2.5));

    brush(frame, framed);
    brush(WHITE, framed * (metal ? 0.45 : 0.16) * ridge(y + above, 2.5) * ridge(across - glint.x, 9));
  });
}
