// What a user sends along with a fault. It needs no workspace, since a fault may keep that from opening.
import { existsSync, readFileSync } from 'node:fs';
import { availableParallelism, cpus, release, totalmem } from 'node:os';
import { join } from 'node:path';
import { SCHEMA } from '../../domain/shared/schema.ts';
import { claimOutput } from '../../formats/files/outputs.ts';
import { readPart } from '../../formats/files/sources.ts';
import { VERSION, type Settings } from '../shared/settings.ts';
import { LOG_FILES } from './log.ts';

const TITLE = 'Likeness diagnostics. They hold no name, path or picture.';

export async function saveDiagnostics({ logs, backend, device }: Settings, path: string): Promise<void> {
  const output = await claimOutput(path, 'diagnostics that Likeness saved', async (there) =>
    Buffer.from(TITLE).equals(await readPart(there, 0, TITLE.length)),
  );
  const machine = {
    likeness: VERSION,
    schema: SCHEMA,
    node: process.versions.node,
    electron: process.versions.electron,
    system: `${process.platform} ${release()} ${process.arch}`,
    processor: cpus()[0]?.model,
    cores: availableParallelism(),
    memoryMegabytes: Math.round(totalmem() / 1e6),
    backend,
    device,
  };
  const entries = LOG_FILES.map((name) => join(logs, name))
    .filter((file) => existsSync(file))
    .map((file) => readFileSync(file, 'utf8'));
  await output.write(`${TITLE}\n${JSON.stringify(machine, null, 2)}\n${entries.join('')}`);
}
