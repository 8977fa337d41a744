// Which of a case's files is meant by what somebody has typed.
import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import pMap from 'p-map';
import { z } from 'zod';
import { sha256OfFile } from '../../formats/files/files.ts';
import type { Context } from '../context.ts';
import { defineCall } from '../shared/call.ts';
import { ID } from '../shared/fields.ts';
import { listedPath } from '../shared/file-fields.ts';
import { listGiven, type Lister } from '../shared/given-files.ts';

const NAMED_FILE = z.strictObject({ typed: z.string(), path: z.string(), sha256: z.string().optional() });

/** What a user has typed, as a whole path, and the SHA-256 of the file that lies there. No file is sent for it. */
export const NAMED: Lister<z.infer<typeof NAMED_FILE>[]> = {
  list: (paths) =>
    pMap(
      paths,
      async (typed) => ({
        typed,
        path: typed && resolve(typed),
        sha256: statSync(typed, { throwIfNoEntry: false })?.isFile() ? await sha256OfFile(typed) : undefined,
      }),
      { concurrency: 4 },
    ),
  schema: z.array(NAMED_FILE).min(1),
  filesOf: () => [],
};

/** A file that came by several paths is held under the first, so any other is found by its bytes. */
export async function storedFileNamed(
  context: Context,
  caseId: number,
  typed: string,
): Promise<{ sha256?: string; names: string[] }> {
  const given = (await listGiven(context, NAMED, [typed]))[0]!;
  const names = [typed, given.path];
  const files = context.read((store) => store.cases.files(caseId));
  const [named, other] = files.filter(({ file, sha256 }) => names.includes(file) || sha256 === typed);
  if (other)
    throw new Error(
      `The case has held several files under that name. Give a SHA-256, such as ${named!.sha256} or ${other.sha256}.`,
    );
  const sha256 = named?.sha256 ?? given.sha256;
  return { names, sha256: files.find((file) => file.sha256 === sha256)?.sha256 };
}

export const NO_SUCH_FILE =
  'There is no such file in this case. Give a copy of it, its SHA-256, or the path that it was first imported from.';

/** @returns its SHA-256 */
export const fileNamed = defineCall(
  'look',
  { caseId: ID, file: listedPath(NAMED) },
  async (context, { caseId, file }) => {
    const { sha256 } = await storedFileNamed(context, caseId, file);
    if (sha256) return sha256;
    throw new Error(NO_SUCH_FILE);
  },
);
