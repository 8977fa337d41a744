// Long work, which the engine runs and the clients watch.
import type { Stamp } from '../shared/records.ts';
import { sentences } from '../shared/wording.ts';

/** The most urgent first. A job waits while a more urgent one runs in the same process. */
export const PRIORITIES = ['exclusive', 'awaited', 'bulk', 'idle'] as const;

export interface JobTraits {
  title: string;
  priority: (typeof PRIORITIES)[number];
  /** Its input is stored, so that it can go on after a stop. No job with a passphrase is. */
  resumable?: true;
  /** Whoever could have started it may stop and resume it. Other jobs are for whoever did start them. */
  shared?: true;
  /** What its caller is told when it is cancelled, if that needs more than a word. */
  cancelled?: string;
}

/** The keys are stored. */
const KINDS = {
  erasure: { title: 'Erasing', priority: 'exclusive' },
  restore: { title: 'Restoring a backup', priority: 'exclusive' },
  rosterVersion: { title: 'Saving a roster’s version', priority: 'exclusive' },
  rosterSearch: { title: 'Searching a roster', priority: 'awaited' },
  scoring: { title: 'Scoring faces', priority: 'awaited', resumable: true, shared: true },
  batch: { title: 'Searching for many subjects', priority: 'awaited', shared: true },
  report: { title: 'Writing a report', priority: 'awaited', resumable: true },
  list: { title: 'Writing a list', priority: 'awaited', resumable: true },
  import: { title: 'Importing', priority: 'bulk', resumable: true, shared: true },
  trial: { title: 'Trying a file by itself', priority: 'bulk', shared: true },
  span: { title: 'Searching every frame', priority: 'bulk', resumable: true, shared: true },
  people: { title: 'Grouping faces into people', priority: 'bulk', shared: true },
  roster: { title: 'Updating a roster', priority: 'bulk' },
  comparison: { title: 'Comparing', priority: 'bulk' },
  export: { title: 'Exporting', priority: 'bulk' },
  opening: { title: 'Opening a file', priority: 'bulk' },
  backup: { title: 'Backing up', priority: 'bulk' },
  check: { title: 'Checking', priority: 'bulk' },
  pairs: { title: 'Adding pairs', priority: 'bulk', shared: true },
  validation: {
    title: 'Validating',
    priority: 'bulk',
    shared: true,
    cancelled: 'The validation was cancelled. Nothing was stored.',
  },
  measurement: { title: 'Measuring a model', priority: 'bulk' },
  occlusion: { title: 'Pasting occluders', priority: 'bulk' },
  training: { title: 'Training', priority: 'bulk' },
  installation: {
    title: 'Installing models',
    priority: 'bulk',
    shared: true,
    cancelled: 'The download was cancelled. It goes on from where it stopped.',
  },
  upload: { title: 'Sending files to the server', priority: 'bulk' },
  download: { title: 'Fetching a file from the server', priority: 'bulk' },
  retraining: { title: 'Retraining', priority: 'idle', resumable: true, shared: true },
  reembedding: { title: 'Embedding faces again', priority: 'idle', resumable: true, shared: true },
} satisfies Record<string, JobTraits>;

export type JobKind = keyof typeof KINDS;
export const JOB_KINDS: Record<JobKind, JobTraits> = KINDS;

export interface JobProgress {
  stage: string;
  done: number;
  total: number;
  detail?: string;
}

export interface Job extends Stamp {
  id: number;
  kind: JobKind;
  /** The number of the import, search or retraining that it works on. */
  target: number | null;
  /** A job is `interrupted` if its process ended without a word, and `stopped` if it was cancelled or failed. */
  state: 'running' | 'waiting' | 'stopping' | 'stopped' | 'interrupted';
  progress: JobProgress | null;
  /** Why it failed. */
  problem: string | null;
  /** Of the case that it works in, if any. */
  caseId: number | null;
  caseName: string | null;
  /** It runs in this client's own engine or, for a seat, this client began it. */
  here: boolean;
}

export function isUnderWay({ state }: Pick<Job, 'state'>): boolean {
  return state !== 'stopped' && state !== 'interrupted';
}

export function isExclusive(kind: JobKind): boolean {
  return JOB_KINDS[kind].priority === 'exclusive';
}

/** One that writes a file for a seat is started again instead, since the seat would not be there to fetch it. */
export function isResumable({ kind, input }: { kind: JobKind; input: object }): boolean {
  return JOB_KINDS[kind].resumable === true && !('forSeat' in input);
}

export function jobTitle({ kind, caseName }: Job): string {
  return `${JOB_KINDS[kind].title}${caseName === null ? '' : ` in “${caseName}”`}`;
}

export function progressText({ progress, problem }: Pick<Job, 'progress' | 'problem'>): string {
  const { stage, done = 0, total = 0 } = progress ?? {};
  return sentences(total > 0 && `${stage}: ${done.toLocaleString('en')} of ${total.toLocaleString('en')}.`, problem);
}

const STATE_TEXTS = {
  running: '',
  waiting: 'It waits for more urgent work.',
  stopping: 'Stopping…',
  stopped: 'Stopped.',
  interrupted: 'Interrupted.',
};

export function jobText(job: Job): string {
  return sentences(STATE_TEXTS[job.state], progressText(job));
}
