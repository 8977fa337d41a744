// A minute of 1080p video against its own length, from the file to stored tracks, start-up included.
import { execFileSync } from 'node:child_process';
import { globSync } from 'node:fs';
import { join } from 'node:path';
import { DATA, scratch } from '../places.ts';
import { likeness, milliseconds, openWindow } from './tools.ts';

const SECONDS = 60;

/** The two real clips and two photos cross a grainy scene at 30 frames a second. Each is in view about 70% of the time. */
export function filmed(people: number, seconds = SECONDS): string {
  const path = join(scratch(), 'footage.mp4');
  const sources = [
    ...globSync(join(DATA, 'video/*.m*')),
    ...globSync(join(DATA, 'london/smiling_front/00[12]*')),
  ].slice(0, people);
  const steps = sources.map(
    (_, i) =>
      `[${i + 1}]scale=${i < 2 ? 640 : 220}:-2[p${i}];[s${i}][p${i}]overlay='mod(t*${200 + 30 * i},2900)-640':${[0, 560, 300, 760][i]}[s${i + 1}];`,
  );
  // prettier-ignore
  execFileSync('ffmpeg', [
    '-v', 'error', '-i', join(DATA, 'nasa/no-face/expedition_13_launch.jpg'), ...sources.flatMap((source, i) => [...(i < 2 ? ['-stream_loop', '-1'] : []), '-i', source]),
    '-filter_complex', `[0]scale=1920:1080,setsar=1,format=yuv420p,loop=-1:1,fps=30[s0];${steps.join('')}[s${people}]noise=c0s=4:c0f=t`,
    '-t', `${seconds}`, '-preset', 'veryfast', '-b:v', '4M', '-g', '60', path,
  ]);
  return path;
}

export async function video(): Promise<void> {
  const table = [];
  for (const people of [0, 4]) {
    const path = filmed(people);
    const workspace = scratch();
    let tracks = 0;
    const commandLine = await milliseconds(() => (tracks = likeness(scratch(), 'import', path).receipts[0].faces));
    const window = await openWindow(workspace);
    await window.call('createCase', { name: 'Video' });
    const files = await window.pick(path);
    const inWindow = await milliseconds(() => window.call('importFiles', { galleryId: 2, files }));
    await window.app.close();
    const pace = (time: number): string => `${((1000 * SECONDS) / time).toFixed(1)}× real time`;
    table.push({ people, tracks, 'command line': pace(commandLine), window: pace(inWindow) });
  }
  console.table(table);
}
