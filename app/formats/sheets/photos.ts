// A roster row's photos: the file that its cell names or links to, and its pictures.
import type { Source } from '../../domain/imports/imports.ts';
import { letters } from '../../domain/shared/names.ts';
import { UNKNOWN_TARGET, type Link } from './links.ts';
import type { Placed } from './owners.ts';
import { pathIn, type Locate } from './paths.ts';

export type Photo = Pick<Source, 'file' | 'inside'> | { problem: string };

const WINDOWS_PATH = /\\|^"?[a-z]:/i;
const WEB_ADDRESS = /^"?((?!file:)[a-z]{2,}:\/\/|www\.[^/]+\/|mailto:)/i;
const FURTHER_PHOTO = /^(id)?(photo|image|picture)\d+$/;
/** Further from the table, a picture is a logo or an example. */
const MOST_UNHEADED = 4;

const ON_THE_WEB = {
  problem:
    'Its photo is a web address, and Likeness fetches nothing. Save the photo beside the sheet, and name that file.',
};
const NOT_WORKED_OUT = {
  problem: 'Its link is made by a formula that Likeness cannot work out. Put the photo’s path into the cell.',
};

/** @param column the position of the photos in the header */
export function photoReader(sheet: string, locate: Locate, header: string[], column: number) {
  function fileAt(typed: string): { photo: Photo; found?: string } {
    if (WEB_ADDRESS.test(typed)) return { photo: ON_THE_WEB };
    const { file, exists } = locate(typed);
    if (exists) return { photo: { file }, found: file };
    // A Windows path that leads nowhere is kept as an entry of the sheet, so that a retry knows where to look for it.
    return { photo: WINDOWS_PATH.test(typed) ? { file: sheet, inside: { entry: typed, chain: [] } } : { file } };
  }

  function linked(link: string): ReturnType<typeof fileAt> {
    const asWritten = fileAt(link);
    return asWritten.found ? asWritten : fileAt(pathIn(link));
  }

  function named(text: string, link: Link): ReturnType<typeof fileAt> | undefined {
    const typed = text ? fileAt(text) : undefined;
    if (!link) return typed;
    const target = link === UNKNOWN_TARGET ? { photo: NOT_WORKED_OUT } : linked(link);
    // A label such as "Photo" may well be a folder's name.
    if (!typed?.found || !/\.\w+"?$/.test(text)) return target;
    if (!target.found || target.found === typed.found) return typed;
    // A cell keeps its link when somebody types over it.
    const problem = `Its cell names ${typed.found}, but links to ${target.found}. Remove the wrong one.`;
    return { photo: { problem }, found: target.found };
  }

  /** A picture under another heading may be a signature, or somebody else. Columns with no heading carry the last one on. */
  function isPhoto({ x }: Placed): boolean {
    const headed = header.findLastIndex((heading, i) => heading && i <= x);
    return x - headed <= MOST_UNHEADED && (headed === column || FURTHER_PHOTO.test(letters(header[headed] ?? '')));
  }

  return (text: string, link: Link, pictures: Placed[] = []): Photo[] => {
    const cell = named(text, link);
    if (pictures.length === 0) return [cell?.photo ?? { problem: 'It names no photo.' }];
    const own = pictures.filter(isPhoto).map(({ content }): Photo => {
      if ('link' in content) return linked(content.link).photo;
      return 'inside' in content ? { file: sheet, inside: content.inside } : content;
    });
    if (own.length === 0)
      return [cell?.photo ?? { problem: `Its picture is not in the column "${header[column]}". Move it there.` }];
    // Beside a picture, a text that names no file is its caption.
    const photos = cell?.found ? [cell.photo, ...own] : own;
    return [...new Map(photos.map((photo) => [JSON.stringify(photo), photo])).values()];
  };
}
