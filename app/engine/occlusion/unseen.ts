// Two styles that no training sees, to measure how a model copes with an occluder that it does not know.
import type { Random } from '../../domain/shared/random.ts';
import { BLACK, clamp, EYE_LINE, inside, paintTemplate, ridge, WHITE, type Colour, type Template } from './template.ts';

// prettier-ignore
const COLOURS = {
  bandana: [[176, 26, 34], [26, 52, 128], [20, 20, 22], [226, 190, 44], [30, 110, 62], [230, 228, 222]],
  mirror: [[226, 70, 30], [240, 200, 40], [40, 190, 120], [40, 110, 230], [150, 50, 200], [16, 16, 20]],
  rim: [[236, 236, 236], [16, 16, 18], [200, 230, 40], [210, 30, 40]],
} satisfies Record<string, Colour[]>;

/** A printed cloth folded into a triangle, tied from ear to ear over the nose. */
export function drawBandana({ between, pick }: Random): Template {
  const colour = pick(COLOURS.bandana);
  const top = between(59, 66);
  const repeat = between(11, 17);
  const lean = between(-0.12, 0.12);
  const ink = colour[1] > 150 ? BLACK : WHITE;
  return paintTemplate((x, y, brush) => {
    const down = y - top - lean * x - 3 * (1 - ridge(x, 22));
    const cloth = inside(Math.max(-down, Math.abs(x) - 45 + 0.8 * Math.max(0, down - 28)), 1);
    if (cloth === 0) return;
    const [u, v] = [x + down, x - down].map((along) => (((along % repeat) + repeat) % repeat) - repeat / 2);
    const radius = Math.hypot(u!, v!);
    const angle = Math.atan2(v!, u!);
    brush(colour, cloth);
    brush(ink, 0.85 * cloth * (ridge(radius - repeat * (0.3 + 0.07 * Math.cos(5 * angle)), 0.8) + ridge(radius, 1.2)));
    const folds = 0.16 * (1 + Math.sin(0.55 * (down + 0.012 * x * x))) * ridge(down - 8, 20);
    brush(BLACK, cloth * (folds + 0.35 * (x / 45) ** 2));
  });
}

/** A cyclist's visor: one mirrored lens across both eyes, notched for the nose. */
export function drawVisor({ between, pick }: Random): Template {
  const upper = pick(COLOURS.mirror);
  const lower = pick(COLOURS.mirror);
  const rim = pick(COLOURS.rim);
  const above = between(9, 13);
  const below = between(13, 18);
  const halfWidth = between(39, 43);
  const streak = between(-25, 25);
  return paintTemplate((x, row, brush) => {
    const y = row - EYE_LINE;
    const brow = -above + 0.002 * x * x;
    const cheek = below - 0.6 * below * ridge(x, 7) - 5 * (x / halfWidth) ** 6;
    const lens = inside(Math.max(brow - y, y - cheek, Math.abs(x) - halfWidth + 0.2 * Math.max(0, y)));
    brush(upper, lens);
    brush(lower, lens * clamp((y + above) / (above + below)));
    brush(BLACK, lens * (0.2 + 0.4 * (x / halfWidth) ** 2));
    brush(WHITE, lens * 0.4 * ridge(x - streak + 0.7 * y, 3));
    brush(rim, inside(Math.max(Math.abs(y - brow) - 1.6, Math.abs(x) - halfWidth - 1)));
  });
}
