import { chartOf, type Plot } from '../../domain/shared/plots.ts';

export async function svgOf(plot: Plot): Promise<string> {
  const chart = (await import('echarts')).init(null, null, { renderer: 'svg', ssr: true, width: 760, height: 500 });
  const page = {
    backgroundColor: 'white',
    title: { text: plot.title },
    legend: { itemGap: 28 },
    grid: { bottom: 130 },
  };
  chart.setOption({ ...chartOf(plot), ...page });
  const svg = chart.renderToSVGString();
  chart.dispose();
  return svg;
}
