// What a backup lacks, and what restoring one does, in figures and in words.
import type { OriginalsCheck } from '../cases/records.ts';
import { originalFaultText } from '../cases/wording.ts';
import { stampText } from '../shared/times.ts';
import { count, listOf, namesText } from '../shared/wording.ts';

/** What a workspace holds and a backup does not. */
export interface Losses {
  cases: string[];
  files: number;
  searches: number;
  judgements: number;
  pairs: number;
  retrainings: number;
  rosterVersions: number;
}

export interface RestorePlan {
  madeAt: string;
  /** How many cases it brings. */
  cases: number;
  lost: Losses;
  /** How many erasures since then touch it, and are carried out again. */
  erasedAgain: number;
  /** Erasures of files or subjects under schema 6, which kept no record of what they took. */
  unrepeatable: number;
  /** The workspace is empty, and so takes the backup's accounts and audit log. */
  takesOver: boolean;
}

export interface Restored extends RestorePlan {
  /** Stored files that neither the backup nor the workspace has. */
  missing: number;
}

function lossesText({ cases, files, searches, judgements, pairs, retrainings, rosterVersions }: Losses): string {
  return listOf([
    cases.length > 0 && `${count(cases.length, 'case')} (${namesText(cases)})`,
    files > 0 && count(files, 'file'),
    searches > 0 && count(searches, 'search', 'searches'),
    judgements > 0 && count(judgements, 'judgement'),
    pairs > 0 && count(pairs, 'training pair'),
    retrainings > 0 && count(retrainings, 'retraining'),
    rosterVersions > 0 && count(rosterVersions, 'version of a standing roster', 'versions of standing rosters'),
  ]);
}

function sentences(...parts: (string | false)[]): string[] {
  return parts.filter((part) => part !== false);
}

function unrepeatableText({ unrepeatable }: RestorePlan): string | false {
  return (
    unrepeatable > 0 &&
    `An earlier Likeness erased a file or a subject ${count(unrepeatable, 'time')} since, and kept no record of which. Erase those again by hand.`
  );
}

export function restorePlanLines(plan: RestorePlan): string[] {
  const { madeAt, cases, lost, erasedAgain, takesOver } = plan;
  const losses = lossesText(lost) || 'no case, file, search or judgement';
  return sentences(
    `This backup is of ${stampText(madeAt)}, and has ${count(cases, 'case')}.`,
    !takesOver && `Restoring it loses ${losses}. Names, details and corrections go back to that time too.`,
    erasedAgain > 0 && `${count(erasedAgain, 'erasure')} since then will be carried out again.`,
    unrepeatableText(plan),
    takesOver
      ? 'This workspace is empty, so it takes the backup’s accounts and audit log.'
      : 'This workspace keeps its accounts, rules and audit log. The backup’s log is put beside that.',
  );
}

export function restoredLines(restored: Restored): string[] {
  const { madeAt, cases, erasedAgain, takesOver, missing } = restored;
  return sentences(
    `Restored ${count(cases, 'case')} from the backup of ${stampText(madeAt)}.`,
    erasedAgain > 0 && `${count(erasedAgain, 'later erasure was', 'later erasures were')} carried out again.`,
    unrepeatableText(restored),
    missing > 0 && `The backup lacked ${count(missing, 'stored file')}, which "likeness verify" names.`,
    takesOver ? 'The accounts and the audit log are the backup’s.' : 'The accounts and the audit log are unchanged.',
  );
}

/** None for a whole backup. */
export function leftOutOfBackupLines(faults: OriginalsCheck['faults']): string[] {
  if (faults.length === 0) return [];
  const heading = `The backup has all but ${count(faults.length, 'stored file')} that had changed or gone. Import the source again, and back up again.`;
  return [heading, ...faults.map(originalFaultText)];
}
