import { globSync, statSync } from 'node:fs';
import { basename, extname, join } from 'node:path';
import type { WeightFiles } from '../../domain/models/models.ts';
import { sha256OfFile } from '../files/files.ts';
import type { CatalogueEntry, PinnedFile } from './catalogue.ts';

/** A folder in which weights are recognised by their SHA-256, so their names and subfolders do not matter. */
export class ModelFolder {
  readonly #files: { path: string; bytes: number; sha256?: Promise<string> }[];

  constructor(folder: string) {
    this.#files = globSync(['*', '*/*', '*/*/*'], { cwd: folder }).flatMap((name) => {
      const info = statSync(join(folder, name), { throwIfNoEntry: false });
      return info?.isFile() && extname(name) !== '.part' ? { path: join(folder, name), bytes: info.size } : [];
    });
  }

  async #find({ name, sha256, bytes }: PinnedFile): Promise<string | undefined> {
    const plausible = this.#files.filter((file) =>
      bytes ? file.bytes === bytes : extname(file.path) === extname(name),
    );
    const named = (file: { path: string }): number => Number(basename(file.path) === name);
    for (const file of plausible.toSorted((p, q) => named(q) - named(p))) {
      if ((await (file.sha256 ??= sha256OfFile(file.path))) === sha256) return file.path;
    }
    return undefined;
  }

  async locate({ format, files, conversions }: CatalogueEntry): Promise<WeightFiles | undefined> {
    for (const conversion of conversions) {
      const path = await this.#find(conversion);
      if (path) return { format: 'onnx', paths: [path] };
    }
    const paths = await Promise.all(files.map((file) => this.#find(file)));
    return paths.every((path) => path !== undefined) ? { format, paths } : undefined;
  }
}
