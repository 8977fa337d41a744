export const LONGEST_NAME = 200;

/** A case's or gallery's name in the one form in which it is kept, however it was typed. */
export function cleanName(typed: string): string {
  const name = typed.normalize('NFC').replaceAll(/\s+/g, ' ').trim();
  if (name === '') throw new Error('A name cannot be empty.');
  if (name.length > LONGEST_NAME) throw new Error(`A name can have at most ${LONGEST_NAME} characters.`);
  return name;
}

export function optionalName(typed: string): string {
  return typed.trim() && cleanName(typed);
}

/** A name or heading without its case, spaces and marks, since one is spelt both as Ben_Affleck and as BenAffleck. */
export function letters(name: string): string {
  return name
    .normalize('NFKC')
    .replaceAll(/[^\p{L}\p{N}]/gu, '')
    .toLowerCase();
}

/** Equal for all ways to type one person's name. */
export function nameKey(name: string): string {
  return name.normalize('NFKC').replaceAll(/\s+/g, ' ').trim().toLowerCase();
}

export function sameName(first: string, second: string): boolean {
  return nameKey(first) === nameKey(second);
}
