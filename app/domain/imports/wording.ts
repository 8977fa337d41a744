// What became of an import’s files, in words.
import { RECEIPT_STATUSES } from '../shared/receipts.ts';
import { count, listOf } from '../shared/wording.ts';
import type { Import, LeftOut } from './imports.ts';

export function tallyText({ counts, undone }: Pick<Import, 'counts' | 'undone'>): string {
  const amounts = { ...counts, refused: (counts.refused ?? 0) - undone, 'taken back': undone };
  const parts = ([...RECEIPT_STATUSES, 'taken back'] as const).flatMap((status) =>
    amounts[status] ? `${amounts[status].toLocaleString('en')} ${status}` : [],
  );
  return parts.length > 0 ? `${parts.join(', ')}.` : '';
}

export function leftOutText({ faceless, unread, partly, undone }: LeftOut): string {
  const parts = [
    unread > 0 && `${count(unread, 'file')} could not be looked at`,
    partly > 0 && `${count(partly, 'file was', 'files were')} read only in part`,
    undone > 0 && `${count(undone, 'file was', 'files were')} taken back`,
    faceless > 0 && `${count(faceless, 'file')} gave no face`,
  ];
  return parts.some(Boolean) ? `${listOf(parts)}; the receipts say why.` : '';
}
