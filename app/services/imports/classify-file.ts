// The first step of a file's way: it is a picture to analyse, a video to search, a ZIP file to list, or rejected.
import { createReadStream } from 'node:fs';
import type { Role } from '../../domain/faces/faces.ts';
import type { Inside, Source } from '../../domain/imports/imports.ts';
import { MOST, tooLarge, tooLargeToImport, whyNoPicture, type Format } from '../../domain/shared/file-kinds.ts';
import { isRejection, type Rejection } from '../../domain/shared/receipts.ts';
import { sha256OfFile } from '../../formats/files/files.ts';
import { inspectSource, readWhole, unreadable } from '../../formats/files/sources.ts';
import { picturedIn } from '../../formats/sheets/roster.ts';
import type { ZipFiles } from '../../formats/zip.ts';
import { probeVideo, type Video } from '../../imaging/video/probe.ts';
import type { PendingFile } from '../../store/imports/imports.ts';
import type { Context } from '../context.ts';
import { lackOfDiskSpace } from '../shared/disk-space.ts';

export interface StoredVideo {
  video: Video;
  sha256: string;
  bytes: number;
}

/** An image or a PDF that was taken back, and whose faces are stored. */
export interface Returning {
  detectionId: number;
}

/** The bytes of an image or a PDF. */
export interface Picture {
  picture: Buffer;
}

export type ClassifiedFile = Picture | Returning | StoredVideo | { files: Inside[] } | Rejection;

export interface ClassifyContext {
  context: Context;
  role: Role;

  zips: ZipFiles;
  /** Set if something was erased from the case after this import was made. */
  wasErased?: (sha256: string) => boolean;
}

export const NOT_BESIDE_ROSTER: Rejection = {
  status: 'unreadable',
  reason: 'There is no such file. Put its drive back, or its folder beside the sheet, and retry.',
};

/** Of a roster's row that names a Windows path where there was no file. */
export function leadsNowhere({ inside }: Pick<Source, 'inside'>): boolean {
  return inside?.chain.length === 0;
}

const WORKBOOK_CHANGED: Rejection = {
  status: 'refused',
  reason: 'The workbook has changed, so its picture may now be somebody else’s. Import the roster again.',
};

const ERASED: Rejection = {
  status: 'refused',
  reason: 'An admin erased this file from the case after this import began.',
};

export async function readPicture(
  path: string,
  inspected?: { size: number; format?: Format },
): Promise<Picture | Rejection> {
  const source = inspected ?? (await inspectSource(path));
  if (isRejection(source)) return source;
  const picture = whyNoPicture(source.format) ?? (await readWhole(path, source.size));
  return isRejection(picture) ? picture : { picture };
}

async function classifyVideo({ context, role }: ClassifyContext, path: string, bytes: number): Promise<ClassifiedFile> {
  const megabytes = `${Math.ceil(bytes / 1e6)} MB`;
  const rejection = tooLargeToImport({ size: bytes });
  if (rejection) return rejection;
  const video = await probeVideo(context.settings.ffmpeg, path);
  if (isRejection(video)) {
    return bytes > MOST.pictureMegabytes * 1e6 && video.noVideo
      ? tooLarge(megabytes, `${MOST.pictureMegabytes} MB for all but videos`, video.reason)
      : video;
  }
  if (role === 'id')
    return {
      status: 'refused',
      reason: 'A video cannot be an ID photo. Add it to the stills, and choose a face there.',
    };
  const source = createReadStream(path, { highWaterMark: 1 << 20 });
  try {
    return { video, bytes, sha256: await context.originals.add(source) };
  } catch (error) {
    if (source.errored === error) return unreadable(path, error);
    throw error;
  }
}

/** Of the file itself, or of the ZIP file that it is in. */
function outermostPath({ context }: ClassifyContext, { file, inboxKey, upload }: PendingFile): string {
  const key = inboxKey ?? upload;
  return key ? context.inbox.path(key) : file;
}

async function classifyPath(classifying: ClassifyContext, pending: PendingFile, path: string): Promise<ClassifiedFile> {
  const source = await inspectSource(path);
  if (isRejection(source)) return source;
  if (classifying.wasErased?.(await sha256OfFile(path))) return ERASED;
  if (source.format === undefined) return classifyVideo(classifying, path, source.size);
  if (source.format !== 'ZIP' || pending.row || pending.inboxKey) return readPicture(path, source);
  const listed = await classifying.zips.list(outermostPath(classifying, pending), pending.inside);
  if (isRejection(listed)) return listed;
  const lack = lackOfDiskSpace(classifying.context, listed.bytes);
  return lack ? { status: 'refused', reason: lack } : listed;
}

/** Reads the workspace's own copy, so the source need not be there any more. */
async function classifyStored({ context }: ClassifyContext, detectionId: number): Promise<ClassifiedFile> {
  const { sha256, bytes } = context.read((store) => store.faces.originalOf(detectionId)!);
  const path = context.originals.path(sha256);
  const source = await inspectSource(path);
  if (isRejection(source)) return source;
  if (source.format !== undefined) return { detectionId };
  const video = await probeVideo(context.settings.ffmpeg, path);
  return isRejection(video) ? video : { video, sha256, bytes };
}

/** For each run, the workbooks that it has read. */
const workbooks = new WeakMap<ZipFiles, Map<string, ReturnType<typeof picturedIn>>>();

/** A workbook numbers its pictures anew when it is saved, which may have happened before a retry or a resume. */
async function isStillTheirs(
  { zips }: ClassifyContext,
  path: string,
  { inside, subject }: PendingFile,
): Promise<boolean> {
  const read = workbooks.get(zips) ?? new Map<string, ReturnType<typeof picturedIn>>();
  workbooks.set(zips, read);
  if (!read.has(path)) read.set(path, picturedIn(path));
  const pictured = await read.get(path)!.catch(() => undefined);
  return pictured?.get(inside?.entry)?.some((row) => row.subject === subject) ?? false;
}

export async function classifyFile(classifying: ClassifyContext, pending: PendingFile): Promise<ClassifiedFile> {
  const { inside, detectionId } = pending;
  const file = outermostPath(classifying, pending);
  if (leadsNowhere(pending)) return NOT_BESIDE_ROSTER;
  if (detectionId) return classifyStored(classifying, detectionId);
  if (!inside) return classifyPath(classifying, pending, file);
  return classifying.zips.withEntry(file, inside, async (path) =>
    pending.subject && !(await isStillTheirs(classifying, file, pending))
      ? WORKBOOK_CHANGED
      : classifyPath(classifying, pending, path),
  );
}
