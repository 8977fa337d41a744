// The player in the real window, on 1080p. Of the longer videos only the start is imported, so they lack an import's small frames.
import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { loadavg } from 'node:os';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { scratch } from '../places.ts';
import { milliseconds, openWindow, quantileOf } from './tools.ts';
import { filmed } from './video.ts';

const CLIP_SECONDS = 10;
const RATE = 30;
const PLAYED_SECONDS = 10;
const SPAN_FRAMES = 150;
const JUMPS = 12;

/** Runs in the page, so that the times leave out the driver. */
const HELPERS = `{
  const screen = () => document.querySelector('.screen');
  const shown = () => Number(screen()?.dataset.frame);
  const pause = (ms) => new Promise((resume) => setTimeout(resume, ms));
  const press = (key, code = key) => document.querySelector('.player').dispatchEvent(new KeyboardEvent('keydown', { key, code, bubbles: true }));
  async function until(isDone, began = performance.now()) {
    while (!isDone()) await pause(1);
    return performance.now() - began;
  }
  window.bench = {
    async stepBack(steps) {
      const waits = [];
      for (let i = 0; i < steps; i++) {
        const wanted = shown() - 1;
        const began = performance.now();
        press('ArrowLeft');
        waits.push(await until(() => shown() === wanted, began));
        await pause(100 - waits.at(-1));
      }
      return waits;
    },
    jump(frame) {
      const field = document.querySelector('.player input');
      field.value = frame;
      field.dispatchEvent(new KeyboardEvent('keydown', { key: 'Enter', bubbles: true }));
      return until(() => shown() === frame);
    },
    async play(seconds) {
      let drawn = 0;
      const observer = new MutationObserver(() => drawn++);
      const first = shown();
      observer.observe(screen(), { attributeFilter: ['data-frame'] });
      press(' ', 'Space');
      const began = performance.now();
      await pause(1000 * seconds);
      const took = performance.now() - began;
      press(' ', 'Space');
      observer.disconnect();
      return { passed: (1000 * (shown() - first)) / took, drawn: (1000 * drawn) / took };
    },
    /** From each move of the pointer to a picture from within a fiftieth of the video of it. */
    watchScrubbing(frames) {
      this.waits = [];
      const bar = document.querySelector('.scrubber');
      bar.addEventListener('pointermove', async ({ buttons, offsetX }) => {
        const wanted = (frames * offsetX) / bar.clientWidth;
        if (buttons) this.moved = until(() => Math.abs(shown() - wanted) < frames / 50).then((wait) => this.waits.push(wait));
      });
    },
  };
}`;

const spread = (values: number[]): string =>
  `${quantileOf(values).toFixed(0)}, at most ${quantileOf(values, 1).toFixed(0)}`;

async function scrubbing(page: Page, frames: number): Promise<number[]> {
  const { x, y, width } = (await page.locator('.scrubber').first().boundingBox())!;
  await page.evaluate(`bench.watchScrubbing(${frames})`);
  await page.mouse.move(x + 2, y + 10);
  await page.waitForTimeout(1000);
  await page.mouse.down();
  for (let step = 1; step <= 20; step++) {
    await page.mouse.move(x + (width * step) / 21, y + 10);
    await page.evaluate('bench.moved');
  }
  await page.mouse.up();
  return page.evaluate('bench.waits');
}

async function timed(clip: string, minutes: number) {
  const folder = scratch();
  const path = join(folder, 'long.mp4');
  const loops = (60 * minutes) / CLIP_SECONDS - 1;
  execFileSync('ffmpeg', ['-v', 'error', '-stream_loop', `${loops}`, '-i', clip, '-c', 'copy', path]);
  const frames = 60 * minutes * RATE;
  const window = await openWindow(join(folder, 'workspace'));
  const { page } = window;
  await page.setViewportSize({ width: 1280, height: 720 });
  await page.getByLabel('Name of a new case').fill('Video');
  await page.keyboard.press('Enter');
  await page.getByRole('button', { name: 'New search' }).waitFor();
  await window.call('importFiles', {
    galleryId: 2,
    files: await window.pick(path),
    details: minutes > 1 ? { to: `${CLIP_SECONDS}` } : {},
  });
  await page.getByRole('button', { name: 'Receipts' }).click();
  await page.getByRole('button', { name: 'Play…' }).click();
  const opening = await milliseconds(() => page.locator('.screen[data-frame]').waitFor());
  await page.evaluate(HELPERS);

  const { passed, drawn } = await page.evaluate<Record<'passed' | 'drawn', number>>(`bench.play(${PLAYED_SECONDS})`);
  const before = await window.megabytes();
  const stepBack = await page.evaluate<number[]>('bench.stepBack(60)');
  const jumps: number[] = [];
  for (let i = 1; i <= JUMPS; i++) {
    jumps.push(await page.evaluate(`bench.jump(${Math.floor((frames * ((7 * i) % JUMPS)) / JUMPS) + 5 * i})`));
    await page.waitForTimeout(300);
  }
  const scrubs = await scrubbing(page, frames);
  await page.evaluate(`bench.jump(${frames / 2})`);
  await page.evaluate(`bench.play(${PLAYED_SECONDS})`);
  const after = await window.megabytes();

  const name = { caseId: 1, detectionId: 1, stream: 1 };
  const take = await milliseconds(() => window.call('listFacesInFrame', { ...name, frame: frames - 100 }));
  const span = { ...name, firstFrame: 0, lastFrame: SPAN_FRAMES - 1 };
  let result = {};
  const search = await milliseconds(async () => (result = await window.call('searchSpan', span)));
  await window.app.close();
  rmSync(folder, { recursive: true });
  return {
    minutes,
    'first opening, ms': opening,
    'playing, frames/s passed': passed.toFixed(1),
    'playing, frames/s drawn': drawn.toFixed(1),
    'step back, ms': spread(stepBack),
    'jump, ms': spread(jumps),
    'scrub, ms': spread(scrubs),
    'MB before and after': `${before}, ${after}`,
    'faces of a frame, ms': take,
    'every frame, frames/s': ((1000 * SPAN_FRAMES) / search).toFixed(1),
    'it found': JSON.stringify(result),
    'load average': loadavg()[0]!.toFixed(1),
  };
}

export async function player(): Promise<void> {
  const clip = filmed(4, CLIP_SECONDS);
  for (const minutes of [1, 6, 60]) console.table(await timed(clip, minutes));
}
