import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { writeDurably } from '../files/files.ts';

const FILE = 'checkpoint.bin';

export interface Checkpoint<State> {
  read(): State | undefined;
  write(state: State): Promise<void>;
}

/** @param plan identifies the data and settings, so that one training never goes on from another's state */
export function checkpointIn<State>(folder: string, plan: string): Checkpoint<State> {
  const path = join(folder, FILE);
  return {
    read(): State | undefined {
      if (!existsSync(path)) return undefined;
      const saved: { plan: string; state: State } = deserialize(readFileSync(path));
      if (saved.plan !== plan)
        throw new Error(`${folder} holds a training with other data or settings. Choose another folder.`);
      return saved.state;
    },
    write: (state: State) => writeDurably(path, serialize({ plan, state })),
  };
}
