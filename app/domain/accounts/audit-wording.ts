// An audit entry as a sentence. The log holds numbers only, so names are looked up when it is read.
import { count } from '../shared/wording.ts';
import { ACCOUNT_ROLES } from './access.ts';
import type { Action, Ids } from './audit.ts';

/** Each gives a name only if the thing still exists and the reader may see it. */
export type Names = Record<'case' | 'account' | 'roster' | 'search', (id: number) => string | undefined>;

/** What an entry speaks of, in words. */
type Things = Record<keyof Names | 'import' | 'retraining', string>;

function amount(value: Ids[string], thing: string, things?: string): string {
  return count(Array.isArray(value) ? value.length : Number(value ?? 0), thing, things);
}

function rosterAccess({ search, keep }: Ids, { account, roster }: Things): string {
  const right = `${keep === undefined ? 'search' : 'keep'} ${roster}`;
  return (keep ?? search) ? `allowed ${account} to ${right}` : `no longer allowed ${account} to ${right}`;
}

function started({ roster, onFootage, batch }: Ids, things: Things): string {
  if (roster) return `started ${things.search} of ${things.roster}`;
  return `started ${things.search}${onFootage ? ', for a sighting' : batch ? ', in a batch' : ''}`;
}

/** What follows the person's name. */
const ACTS: Record<Action, string | ((ids: Ids, things: Things) => string)> = {
  'sign-in': ({ days }) => (days ? `got a token for ${amount(days, 'day')}` : 'signed in'),
  'sign-in-failed': (ids, { account }) => `failed to sign in${ids.account ? ` to ${account}` : ''}`,
  'sign-out': 'signed out',
  account: (ids, { account }) =>
    ids.disabled
      ? `disabled ${account}`
      : `gave ${account} the roles: ${ACCOUNT_ROLES.filter((role) => ids[role]).join(', ')}`,
  password: (_, { account }) => `set the password of ${account}`,
  recovery: (_, { account }) => `recovered ${account}`,
  policy: 'set the workspace’s rules',
  sharing: ({ group }) => (group === null ? 'made the workspace private' : 'shared the workspace with a system group'),
  case: (_, things) => `created ${things.case}`,
  'case-details': ({ authorisationChanged }, things) =>
    `changed the ${authorisationChanged ? 'authorisation' : 'details'} of ${things.case}`,
  membership: ({ member }, things) =>
    member ? `added ${things.account} to ${things.case}` : `removed ${things.account} from ${things.case}`,
  'legal-hold': ({ held }, things) => `${held ? 'put' : 'lifted'} a legal hold on ${things.case}`,
  subject: ({ faces }) => `named the subject of ${amount(faces, 'photo')}`,
  'subjects-joined': ({ subjects }) => `joined ${amount(subjects, 'subject')}`,
  import: ({ files }, things) => `began ${things.import}, of ${amount(files, 'file')}`,
  'import-details': (_, things) => `changed the details of ${things.import}`,
  'import-undone': ({ faces }, things) => `undid ${things.import}, with ${amount(faces, 'face')}`,
  retry: ({ files }, things) => `retried ${amount(files, 'file')} of ${things.import}`,
  verify: ({ files, faults }) => `verified ${amount(files, 'original')}, and found ${amount(faults, 'fault')}`,
  search: started,
  'search-extended': ({ faces }, { search }) => `scored ${amount(faces, 'face')} in ${search}`,
  compare: 'compared photos outside any case',
  'view-list': (_, { search }) => `saw the list of ${search}`,
  'view-candidate': ({ face }, { search }) => `looked at face ${String(face)} of ${search}`,
  'view-video': 'watched a video',
  'frame-taken': ({ frame }) => `took frame ${String(frame)} of a video`,
  'span-searched': ({ frames, faces }) => `searched ${amount(frames, 'frame')}, and found ${amount(faces, 'new face')}`,
  people: 'grouped the faces into people',
  'people-extended': ({ faces }) => `added ${amount(faces, 'face')} to the people`,
  'view-people': 'saw the people',
  'people-split': ({ faces }) => `split ${amount(faces, 'sighting')} off a person’s card`,
  'people-joined': ({ people }) => `joined ${amount(people, 'card')} of people`,
  batch: ({ subjects }) => `searched for ${amount(subjects, 'subject')} at once`,
  'typed-time': ({ time }) => (time === null ? 'took back a file’s typed time' : 'typed a file’s time'),
  roster: ({ erased }, { roster }) => `${erased ? 'erased' : 'created'} ${roster}`,
  'roster-access': rosterAccess,
  'roster-version': ({ version, added, changed, removed }, { roster }) =>
    `made version ${String(version)} of ${roster}: ${String(added)} added, ${String(changed)} changed, ${String(removed)} removed`,
  usage: 'saved a usage report',
  review: ({ blind }, { search }) => `began a ${blind ? 'blind ' : ''}review of ${search}`,
  judgement: (_, { search }) => `judged a candidate of ${search}`,
  adjustment: (_, { search }) => `adjusted a picture in ${search}`,
  correction: ({ replaces }) => (replaces ? 'corrected a face’s landmarks' : 'marked a face by hand'),
  'correction-undone': 'took back a face that was set by hand',
  split: ({ undone }, { search }) => `${undone ? 'put a face back in' : 'took a face out of'} its group in ${search}`,
  offer: (_, { search }) => `offered a pair of ${search} for retraining`,
  report: 'wrote a report',
  'export-list': (_, { search }) => `exported the list of ${search}`,
  'export-case': (_, things) => `exported ${things.case}`,
  'export-package': (_, { search }) => `exported a review package of ${search}`,
  'export-review': (_, { search }) => `exported their review of ${search}`,
  'export-log': 'exported the audit log',
  'import-case': (_, things) => `opened ${things.case} from a file`,
  'import-package': (_, things) => `opened a review package as ${things.case}`,
  'import-review': (_, { search }) => `took in a returned review of ${search}`,
  replay: 'replayed an exported case',
  backup: 'made a backup',
  'restore-begun': 'began to restore a backup',
  restore: ({ cases }) => `restored a backup with ${amount(cases, 'case')}`,
  pairs: ({ pairs = 1 }) => `labelled ${amount(pairs, 'pair')} for retraining`,
  retraining: (_, { retraining }) => `started ${retraining}`,
  'retraining-resumed': (_, { retraining }) => `resumed ${retraining}`,
  'retraining-paused': (_, { retraining }) => `paused ${retraining}`,
  'retraining-cancelled': (_, { retraining }) => `cancelled ${retraining}`,
  'retraining-finished': (_, { retraining }) => `finished ${retraining}`,
  'retraining-failed': (_, { retraining }) => `had ${retraining} fail`,
  promotion: ({ force }) => `promoted a model${force ? ', by force' : ''}`,
  rollback: 'rolled the model back',
  validation: ({ people }) => `validated the model on ${amount(people, 'person', 'people')}`,
  'export-validation': 'exported a validation',
  erasure: (ids, things) =>
    ids.case ? `erased ${ids.whole ? '' : 'a part of '}${things.case}` : 'erased training pairs',
};

/** @param ids with the case that the entry belongs to, where that is known */
export function sentenceOf(person: string, action: Action, ids: Ids, names: Names): string {
  function thing(kind: keyof Names): string {
    const id = Number(ids[kind]);
    const name = id ? names[kind](id) : undefined;
    if (name === undefined) return `${kind} ${id}`;
    return kind === 'search' ? `search ${id} for “${name}”` : `${kind} “${name}”`;
  }
  const things: Things = {
    case: thing('case'),
    account: thing('account'),
    roster: thing('roster'),
    // In an entry about rights, `search` is a flag.
    search: action === 'roster-access' ? '' : thing('search'),
    import: `import ${String(ids.import)}`,
    retraining: `retraining ${String(ids.retraining)}`,
  };
  // A restored backup's log may be from a later version.
  const act = ACTS[action] ?? action;
  const done = typeof act === 'string' ? act : act(ids, things);
  const where = ids.case && !done.includes(things.case) ? `, in ${things.case}` : '';
  // Nobody knows who typed a wrong password.
  return `${action === 'sign-in-failed' ? 'Somebody' : person} ${done}${where}.`;
}
