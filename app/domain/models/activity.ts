import type { Session } from '../accounts/access.ts';
import type { Job } from '../jobs/jobs.ts';
import type { DeviceStatus } from './system.ts';

/** All that a client follows without asking. The engine sends it whenever some of it has changed. */
export interface Activity {
  session: Session;
  /** Grows with every change to the workspace, by any process, that does not lie within one case. */
  revision: number;
  /** The same within each case that this user belongs to or manages, by its id. */
  caseRevisions: Record<number, number>;
  /** Those that this user may see. */
  jobs: Job[];
  /** Null where TensorFlow runs the networks. */
  gpu: DeviceStatus | null;
  /** Why a seat cannot reach its server just now. The rest is then as it was last heard. */
  lost?: string;
}

/** Differs whenever a screen has to be read again. With a case, it passes over what goes on inside the others. */
export function screenStateOf(
  { revision, caseRevisions = {}, jobs = [], lost }: Partial<Activity>,
  caseId?: number,
): string {
  const isShown = (id: number | null): boolean => caseId === undefined || id === null || id === caseId;
  return JSON.stringify([
    lost,
    revision,
    Object.entries(caseRevisions).map(([id, own]) => [id, isShown(Number(id)) && own]),
    jobs.filter((job) => isShown(job.caseId)).map(({ id, state }) => [id, state]),
  ]);
}
