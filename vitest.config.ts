import { delimiter, join } from 'node:path';
import { defineConfig } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';
import { TEST_FFMPEGS } from './scripts/setup/test-ffmpegs.ts';

/** The longest files start first, so that no core idles at the end. */
class LongestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const folders = ['real', 'packages', 'cli', 'window'];
    const turnOf = ({ moduleId }: TestSpecification): number =>
      [...folders, ''].findIndex((folder) => moduleId.includes(`/test/${folder}`));
    return files.toSorted((p, q) => turnOf(p) - turnOf(q) || p.moduleId.localeCompare(q.moduleId));
  }
}

const LONG = 'test/**/*.long.test.ts';
const VIDEO = ['test/services/{video,ffmpeg,player-frames}.test.ts', 'test/real/documents.long.test.ts'];

export default defineConfig({
  test: {
    projects: [
      { extends: true, test: { name: 'quick', include: ['test/**/*.test.ts'], exclude: [LONG] } },
      { extends: true, test: { name: 'long', include: [LONG] } },
      ...[TEST_FFMPEGS.oldest, TEST_FFMPEGS.newest].map(({ version, programs }) => ({
        extends: true as const,
        test: {
          name: `ffmpeg-${version}`,
          include: VIDEO,
          env: { PATH: programs + delimiter + process.env.PATH, LIKENESS_TEST_FFMPEG: version },
        },
      })),
    ],
    globalSetup: 'test/support/global-setup.ts',
    setupFiles: 'test/support/seed.ts',
    // Some tests fill the cores with the engine's workers, but many wait, or keep one core busy.
    maxWorkers: 2,
    sequence: { sequencer: LongestFirst },
    // Each test starts workers, which would otherwise strip the types from the engine and compile it again.
    env: { TF_CPP_MIN_LOG_LEVEL: '2', NODE_COMPILE_CACHE: join(import.meta.dirname, 'node_modules/.cache/compiled') },
    testTimeout: 480_000,
    hookTimeout: 120_000,
  },
});
