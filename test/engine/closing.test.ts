import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { put, scratch } from '../support/files.ts';
import { ROOT } from '../support/real.ts';

test('an engine that is closed while a worker still starts does not crash its process', async () => {
  const script = `
    import { Engine } from ${JSON.stringify(pathToFileURL(join(ROOT, 'out/app/engine/engine.js')))};
    for (let turn = 0; turn < 12; turn++) {
      const engine = new Engine('onnxruntime', 'cpu');
      await engine.run('lookAlikes', []);
      await engine.close();
    }
    console.log('closed');`;
  const { stdout } = await promisify(execFile)(process.execPath, [put(scratch(), 'closing.mjs', script)]);
  expect(stdout.trim()).toBe('closed');
});
