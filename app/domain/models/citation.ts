// How a search cites the latest validation of its model.
import { count, sentences } from '../shared/wording.ts';
import { byKindText } from '../statistics/wording.ts';
import type { Share, ValidationSummary } from './validation.ts';

export function citationText({ createdAt, people, falseLeads, misses }: ValidationSummary): string {
  const missed = byKindText((kind) => misses[kind] && roundedText(misses[kind]));
  return sentences(
    `Validated here on ${createdAt.slice(0, 10)}, on ${count(people, 'person', 'people')}.`,
    `With the person absent, ${roundedText(falseLeads)} of searches gave a false lead.`,
    missed && `With the person present, ${missed} were missed.`,
  );
}

function roundedText({ rate, interval: [low, high] }: Share): string {
  return `${Math.round(100 * rate)}% (${Math.floor(100 * low)} to ${Math.ceil(100 * high)}%)`;
}
