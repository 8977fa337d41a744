import { sizeText } from '../../domain/shared/wording.ts';
import { freeBytesIn } from '../../formats/files/files.ts';
import type { Context } from '../context.ts';

/** What to tell a user if the workspace's disk cannot take so many bytes. */
export function lackOfDiskSpace({ settings }: Context, bytes: number): string | undefined {
  const free = freeBytesIn(settings.workspace);
  if (bytes <= free) return undefined;
  return `It needs about ${sizeText(bytes)}, and the workspace’s disk has ${sizeText(free)} free. Make room, or bring fewer files.`;
}
