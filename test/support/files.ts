import { mkdirSync, mkdtempSync, realpathSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

export function scratch() {
  return realpathSync(mkdtempSync(join(process.env.LIKENESS_TEST_SCRATCH!, 't')));
}

export function put(folder, name, bytes) {
  const path = join(folder, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, bytes);
  return path;
}
