import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { has, LEFT_OUT } from './real.ts';

export default function setup() {
  const missing = Object.entries(LEFT_OUT).flatMap(([part, text]) => (has[part] ? [] : text));
  if (missing.length > 0 && process.env.LIKENESS_TEST_STRICT) throw new Error(missing.join('\n'));
  const scratch = (process.env.LIKENESS_TEST_SCRATCH = mkdtempSync(join(tmpdir(), 'likeness-')));
  return () => {
    rmSync(scratch, { recursive: true, force: true });
    for (const text of missing) console.log(text);
  };
}
