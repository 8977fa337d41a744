// An import's count changes several times a second, so only what shows it is drawn that often.
import { useQuery } from '@tanstack/react-query';
import type { Import } from '../../app/contract/index.ts';
import { useCase } from '../cases/current.ts';
import { query } from '../shared/api.ts';

/** What `select` makes of the open case's imports, which come newest first. */
export function useOfImports<T>(select: (imports: Import[]) => T): T {
  return useQuery({ ...query('listImports', { caseId: useCase().caseId }), select }).data ?? select([]);
}

export function useImports(): Import[] {
  return useOfImports((imports) => imports);
}
