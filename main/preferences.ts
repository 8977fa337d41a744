// Small JSON files in Electron's folder for this user. One that is missing or damaged counts as never written.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { app } from 'electron';
import type { z } from 'zod';

export function preference<T>(name: string, schema: z.ZodType<T>) {
  const file = join(app.getPath('userData'), `${name}.json`);
  return {
    read(): T | undefined {
      try {
        return schema.parse(JSON.parse(readFileSync(file, 'utf8')));
      } catch {
        return undefined;
      }
    },

    write(value: T): void {
      mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
      writeFileSync(file, JSON.stringify(value));
    },
  };
}
