import { useComputedColorScheme } from '@mantine/core';
import { useElementSize } from '@mantine/hooks';
import { LineChart } from 'echarts/charts';
import { GridComponent, LegendComponent } from 'echarts/components';
import { getInstanceByDom, init, use as register } from 'echarts/core';
import { SVGRenderer } from 'echarts/renderers';
import { useEffect, useRef } from 'react';
import { chartOf, type Plot } from '../../app/contract/index.ts';

register([LineChart, GridComponent, LegendComponent, SVGRenderer]);

const HEIGHT = 230;

export function Chart({ plot }: { plot: Plot }) {
  const canvas = useRef<HTMLDivElement>(null);
  const { width, ref } = useElementSize();
  const scheme = useComputedColorScheme();

  useEffect(() => {
    if (width === 0) return;
    const chart = init(canvas.current, scheme === 'dark' ? 'dark' : null, { renderer: 'svg', width, height: HEIGHT });
    return () => chart.dispose();
  }, [width, scheme]);

  useEffect(() => {
    const legend = { show: Object.keys(plot.lines).length > 1, top: 0, right: 8 };
    const grid = { top: 28, right: 20, bottom: 48, left: 56 };
    getInstanceByDom(canvas.current!)?.setOption(
      { ...chartOf(plot), backgroundColor: 'transparent', legend, grid },
      true,
    );
  });

  return (
    <figure ref={ref} aria-label={plot.title} style={{ margin: 0, flex: 1, minWidth: 0 }}>
      <figcaption style={{ fontWeight: 600 }}>{plot.title}</figcaption>
      <div ref={canvas} style={{ height: HEIGHT, overflow: 'hidden' }} />
    </figure>
  );
}
