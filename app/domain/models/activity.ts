import type { Session } from '../accounts/access.ts';
import type { Job } from '../jobs/jobs.ts';
import type { DeviceStatus } from './system.ts';

/** All that a client follows without asking. The engine sends it whenever some of it has changed. */
export interface Activity {
  session: Session;
  /** Grows with every change to the workspace, by any process. */
  revision: number;
  /** Those that this user may see. */
  jobs: Job[];
  /** Null where TensorFlow runs the networks. */
  gpu: DeviceStatus | null;
  /** Why a seat cannot reach its server just now. The rest is then as it was last heard. */
  lost?: string;
}
