export interface Plot {
  title: string;
  axes: [x: string, y: string];
  logarithmic?: boolean;
  /** Its heights are shares, which end at 1. */
  shares?: boolean;
  lines: Record<string, [x: number, y: number][]>;
}

/** Okabe and Ito's, which the colour-blind tell apart, and three more. */
// prettier-ignore
const COLOURS = ['#0072b2', '#e69f00', '#009e73', '#cc79a7', '#56b4e9', '#d55e00', '#000000', '#999999', '#b8a800', '#882255'];

/** A plot as ECharts takes it. */
export function chartOf({ axes, logarithmic, shares, lines }: Plot) {
  const axis = { nameLocation: 'middle', nameGap: 36, scale: true };
  return {
    animation: false,
    color: COLOURS,
    xAxis: { ...axis, name: axes[0], type: logarithmic ? 'log' : 'value' },
    yAxis: { ...axis, name: axes[1], type: 'value', ...(shares && { max: 1 }) },
    series: Object.entries(lines).map(([name, data]) => ({ name, data, type: 'line', showSymbol: data.length < 15 })),
  };
}
