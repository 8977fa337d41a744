import type { Random } from '../../domain/shared/random.ts';
import {
  BLACK,
  clamp,
  inside,
  paintTemplate,
  ridge,
  roundedBox,
  WHITE,
  type Colour,
  type Template,
} from './template.ts';

// prettier-ignore
const COLOURS = {
  surgical: [[150, 196, 226], [168, 206, 228], [128, 178, 214], [232, 234, 236], [150, 206, 194], [34, 34, 38], [228, 190, 200]],
  cloth: [[22, 22, 25], [22, 22, 25], [58, 60, 66], [120, 122, 128], [28, 40, 78], [128, 30, 38], [64, 78, 54], [222, 220, 214], [176, 152, 122]],
  respirator: [[236, 236, 232], [226, 228, 230], [214, 214, 206], [40, 40, 44]],
} satisfies Record<string, Colour[]>;

const STYLES = ['surgical', 'surgical', 'cloth', 'cloth', 'respirator'] as const;

/** How much of the second colour a printed fabric shows at a point, in units of its repeat. */
const PRINTS: ((x: number, y: number) => number)[] = [
  (x, y) => inside(Math.cos(x) * Math.cos(y) * -1 + 0.72, 0.2),
  (x, y) => 0.35 * (inside(Math.sin(x), 0.5) + inside(Math.sin(y), 0.5)),
  (_, y) => 0.7 * inside(Math.sin(1.5 * y) + 0.5, 0.5),
  (x, y) => 0.6 * inside(Math.sin(0.7 * x + 2 * Math.sin(0.6 * y)) * Math.cos(0.8 * y + Math.sin(x)) + 0.2, 0.3),
];

const STRAP_END = 44;

export function drawMask({ between, pick, chance, next }: Random): Template {
  const style = pick(STYLES);
  const colour = pick<Colour>(COLOURS[style]);
  const strap = style === 'cloth' ? colour : COLOURS.respirator[0]!;
  const print =
    style === 'cloth' && chance(0.4)
      ? { at: pick(PRINTS), colour: pick(COLOURS.cloth), repeat: between(0.5, 0.9) }
      : undefined;
  // Most sit on the bridge of the nose; some have slipped to its tip or below.
  const top = chance(0.85) ? between(57, 65) : between(68, 79);
  const cheeks = Math.max(top + 1, between(65, 70));
  const halfWidth = between(37, 41);
  const chin = between(115, 121);
  const squareness = between(2.1, 2.6);
  const light = between(-0.25, 0.25);
  const pleatGap = between(8, 11);
  const sag = between(0.002, 0.006);
  const valve = style === 'respirator' && chance(0.4) ? pick([-15, 0, 15]) : undefined;
  const creases = Array.from({ length: 7 }, () => ({
    x: between(-32, 32),
    y: between(top + 8, 110),
    slope: between(-0.7, 0.7),
    depth: between(0.04, 0.14),
  }));

  function edgeAt(x: number, y: number): number {
    const upper = cheeks + (top - cheeks) * ridge(x, 15) - 3 * (x / halfWidth) ** 4;
    return Math.max(upper - y, roundedBox(x, Math.max(0, y - 68), halfWidth, chin - 68, squareness));
  }

  /** Above 0 where the fabric catches the light, and below where it turns away. */
  function shading(x: number, y: number, edge: number): number {
    const rounded =
      0.16 * ridge(x, 13) * ridge(y - 74, 13) - 0.36 * (x / halfWidth) ** 2 - 0.34 * clamp((y - 90) / 28) ** 1.5;
    const creased = creases.reduce((sum, crease) => {
      const off = y - crease.y - crease.slope * (x - crease.x);
      return sum + crease.depth * ridge(x - crease.x, 11) * (ridge(off + 1.4, 1.6) - ridge(off, 1.4));
    }, 0);
    const hem = -0.1 * ridge(edge + 2.6, 0.6);
    let made = -0.16 * ridge(x, 0.7) + 0.4 * light * Math.tanh(x / 2);
    if (style === 'surgical') {
      const down = (y - cheeks - 9 + sag * x * x * ((y - 78) / 14)) / pleatGap;
      made = down > 0 && down < 3.6 ? 0.07 * (down % 1) - 0.22 * ridge((down % 1) - 0.08, 0.12) : 0;
    }
    return rounded + creased + hem + made + (light * x) / halfWidth + 0.05 * (next() - 0.5);
  }

  return paintTemplate((x, y, brush) => {
    if (y < 48) return;
    const edge = edgeAt(x, y);
    const side = Math.abs(x);
    const cord = (level: number, climb: number): number =>
      inside(Math.abs(y - level + climb * (side - halfWidth)) - 0.7);
    brush(
      strap,
      side > 24 ? 0.85 * (cord(cheeks - 2, 1.1) + cord(90, 1.3)) * inside(side - STRAP_END, 3) * inside(-edge - 1) : 0,
    );
    brush(BLACK, 0.3 * inside(edge - 0.5, 3));

    const fabric = inside(edge, 1);
    if (fabric === 0) return;
    brush(colour, fabric);
    if (print)
      brush(
        print.colour,
        fabric * print.at(print.repeat * halfWidth * Math.asin(x / 44), print.repeat * (y + sag * x * x)),
      );
    if (valve !== undefined) {
      const rim = roundedBox(x - valve, y - 90, 7, 7, 2.6);
      brush(BLACK, 0.4 * ridge(rim, 0.9) + 0.18 * inside(rim + 2) * inside(Math.sin(2.2 * y)));
    }
    const shade = shading(x, y, edge);
    brush(shade > 0 ? WHITE : BLACK, fabric * (shade > 0 ? 0.5 * shade : -shade));
    brush(WHITE, fabric * 0.08 * clamp(shade + 0.4));
  });
}
