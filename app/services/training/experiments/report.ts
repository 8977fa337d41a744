import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Plot } from '../../../domain/shared/plots.ts';
import type { Metrics } from '../../../domain/statistics/metrics.ts';
import { farText, percentText } from '../../../domain/statistics/wording.ts';
import { writeDurably } from '../../../formats/files/files.ts';
import { claimFolder } from '../../../formats/files/outputs.ts';
import { PATH } from '../../shared/grants.ts';
import { svgOf } from '../../shared/plots.ts';

export interface Findings {
  header: string[];
  rows: string[][];
  /** The figures behind the table, with their intervals. */
  figures: object;
  plots: Record<string, Plot>;
}

/** A trial's true accept rates as table cells, under the given false accept rates. */
export function tarCells({ tarAtFar }: Metrics, fars: string[]): string[] {
  return fars.map((far) => (tarAtFar[far] === undefined ? 'too few pairs' : percentText(tarAtFar[far])));
}

export function tarHeaders(set: string, fars: string[]): string[] {
  return fars.map((far) => `${set}, ${farText(far)}`);
}

export function tarPlot(title: string, results: Record<string, Metrics>): Plot {
  const line = ({ tarAtFar }: Metrics): [number, number][] =>
    Object.entries(tarAtFar).map(([far, tar]) => [Number(far), tar]);
  const lines = Object.fromEntries(Object.entries(results).map(([name, metrics]) => [name, line(metrics)]));
  return { title, lines, axes: ['False accept rate', 'True accept rate'], logarithmic: true };
}

/** Only the same experiment's earlier findings are replaced. Their table and figures come as a pair. */
function claimFindings(folder: string, name: string): void {
  const [markdown = '', json = ''] = ['md', 'json'].map((ending) => {
    const path = join(folder, `${name}.${ending}`);
    return existsSync(path) ? readFileSync(path, 'utf8') : '';
  });
  const earlier = /^(\|.*\|\n)+$/.test(markdown) && json !== '';
  claimFolder(folder, earlier ? [] : [`${name}.{md,json}`, `${name}-*.svg`]);
}

/** Writes NAME.md, NAME.json and an SVG for each plot, and gives their paths. */
async function writeFindings(
  folder: string,
  name: string,
  { header, rows, figures, plots }: Findings,
): Promise<string[]> {
  const markdown = [header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |\n`).join('');
  const files: [string, string][] = [
    [`${name}.md`, markdown],
    [`${name}.json`, JSON.stringify(figures, null, 2)],
  ];
  for (const [plotName, plot] of Object.entries(plots)) files.push([`${name}-${plotName}.svg`, await svgOf(plot)]);
  for (const [file, text] of files) await writeDurably(join(folder, file), text);
  return files.map(([file]) => resolve(folder, file));
}

/** A folder with one subfolder a person, and the one that the findings go to. */
export const PLACES = { folder: PATH, output: PATH };

/** Checks the output's place, then measures, then writes. */
export async function runExperiment(
  name: string,
  output: string,
  measure: () => Promise<Findings>,
): Promise<Findings & { files: string[] }> {
  claimFindings(output, name);
  const findings = await measure();
  return { ...findings, files: await writeFindings(output, name, findings) };
}
