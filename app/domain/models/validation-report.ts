// What a validation's report says.
import type { Block } from '../shared/documents.ts';
import type { Plot } from '../shared/plots.ts';
import { STANDS_OUT_BELOW } from '../statistics/error-rates.ts';
import {
  breakdownsOf,
  breakdownTable,
  falseMatchTable,
  validationLines,
  type ValidationTable,
} from './validation-wording.ts';
import { FEWEST_IN_A_GROUP, type Breakdown, type Validation } from './validation.ts';

const METHOD = `Each person’s ID photo was searched for among the stills of all the others, exactly as in casework: once with the person absent, and once with each of their own stills added. A false lead is a search in which a stranger stood out. A miss is a search in which the person’s own still did not, or gave no face. Beside the misses stands the range that the lists themselves stated, from tests on public photos. The intervals come from resampling whole people. Groups are as the unit declared them: Likeness infers nothing about a person. A group of fewer than ${FEWEST_IN_A_GROUP} people is too small to tell. A larger gallery than this one gives more misses.`;

function tableBlocks({ title, rows, note }: ValidationTable): Block[] {
  const widths = rows[0]!.map((_, i) => (i === 1 ? 3 : 4));
  return [{ heading: title, level: 2 }, { rows, widths }, { text: note }];
}

function barsOf({ groups }: Breakdown, measure: 'misses' | 'falseLeads', falseLeadsEnd = 1): Block[] {
  const bars = groups.flatMap(({ name, tooFew, [measure]: share }) =>
    share ? { label: tooFew ? `${name} (too few)` : name, value: share.rate, interval: share.interval } : [],
  );
  const plot =
    measure === 'misses'
      ? { caption: 'Missed, with 95% intervals', end: 1 }
      : {
          caption: 'False leads, with 95% intervals. The line is what Likeness states.',
          end: falseLeadsEnd,
          mark: STANDS_OUT_BELOW,
        };
  return bars.length > 0 ? [{ bars, ...plot }] : [];
}

export function falseMatchPlot({ falseMatches }: Validation): Plot {
  return {
    title: 'Observed over stated false match rate',
    axes: ['Stated false match rate', 'Observed ÷ stated'],
    logarithmic: true,
    lines: {
      Observed: falseMatches.map(({ stated, observed }) => [stated, observed / stated]),
      'As stated': falseMatches.map(({ stated }) => [stated, 1]),
    },
  };
}

/** @param plot `falseMatchPlot` as SVG */
export function validationBlocks(validation: Validation, plot: Uint8Array): Block[] {
  const { model, towers, rule, appVersion } = validation;
  // All the plots of false leads share a scale. An interval that passes its end is of too few people, and is cut there.
  const groups = breakdownsOf(validation).flatMap((each) => each.groups);
  const highest = groups.map(({ tooFew, falseLeads }) => (tooFew ? falseLeads?.rate : falseLeads?.interval[1]) ?? 0);
  const end = Math.max(0.2, Math.ceil(5 * Math.max(...highest)) / 5);
  return [
    ...validationLines(validation).map((text, i) => ({ text, strong: i > 0 })),
    {
      facts: [
        ['Model', model],
        ['Its exact version', `${towers.id}\n${towers.spot}`],
        ['Program', `Likeness ${appVersion}, with version ${rule} of the rule for standing out`],
        ['Method', METHOD],
      ],
    },
    ...breakdownsOf(validation).flatMap((each) => [
      ...tableBlocks(breakdownTable(each)),
      ...barsOf(each, 'misses'),
      ...barsOf(each, 'falseLeads', end),
    ]),
    ...tableBlocks(falseMatchTable(validation)),
    { svg: plot, caption: 'Below the level line, the stated rates of single pairs are on the cautious side.' },
  ];
}
