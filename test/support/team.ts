// A workspace with a case, a search and accounts, called as the window calls it.
import { join } from 'node:path';
import { engineApi } from './client.ts';
import { photoOf } from './drawn.ts';
import { seededSite } from './site.ts';

export const PASSWORD = 'correct horse battery';
export const ALL = { offset: 0, limit: 100 };
export const LEAD = { outcome: 'potential', features: { ears: 'similar' }, notes: '' };
export const NO_LEAD = { outcome: 'none', features: { ears: 'different' }, notes: '' };

export function desk(site = seededSite(), host?) {
  const workbench = site.open({}, host);
  const api = engineApi(workbench);
  const as =
    (token?) =>
    async (method, input = {}): Promise<any> =>
      api.call(token, method, input);
  const pick = (...paths) =>
    api.select({ paths: paths.map((path) => (path.startsWith('/') ? path : join(site.folder, path))) });

  const bring = (call, galleryId, ...paths) => call('importFiles', { galleryId, files: pick(...paths) });

  /** Person 2 is sought among eight. */
  async function searchedCase(call, name = 'Case', first = 0) {
    const { id: caseId } = await call('createCase', { name });
    const [ids, stills] = (await call('listGalleries', { caseId })).map(({ id }) => id);
    for (let person = first; person < first + 8; person++)
      site.put(`${name}/stills/${name} still ${person}.png`, await photoOf(person, 1));
    site.put(`${name}/${name} id.png`, await photoOf(first + 2));
    const probe = await call('firstFaceOf', { importId: await bring(call, ids, `${name}/${name} id.png`) });
    const importId = await bring(call, stills, `${name}/stills`);
    const searchId = await call('createSearch', { galleryId: stills, probeFaceId: probe.id });
    await call('extendSearch', { searchId });
    const list = (filter = {}) => call('listCandidates', { searchId, filter, offset: 0, limit: 100 });
    const [{ face }] = await list();
    return { caseId, ids, stills, probe, importId, searchId, list, face, faceId: face.id };
  }

  /** The first is the admin. Each gets a function that calls as them. */
  async function accounts(people: Record<string, string[]>) {
    const calls: Record<string, any> = {};
    const tokens: Record<string, string> = {};
    let admin = as();
    for (const [name, roles] of Object.entries(people)) {
      const first = await admin('addAccount', { name, roles, password: PASSWORD });
      tokens[name] = first ?? (await as()('signIn', { name, password: PASSWORD }));
      calls[name] = as(tokens[name]);
      if (first) admin = calls[name];
    }
    return { calls, tokens };
  }

  return { site, api, run: workbench.run, as, solo: as(), pick, bring, searchedCase, accounts };
}

export async function team() {
  const made = desk();
  const { calls, tokens } = await made.accounts({
    admin: ['admin'],
    investigator: ['investigator'],
    first: ['analyst'],
    second: ['analyst'],
    third: ['analyst'],
  });
  const found = await made.searchedCase(calls.investigator);
  for (const name of ['first', 'second', 'third'])
    await calls.investigator('setMember', { caseId: found.caseId, name, member: true });

  /** Judges a whole review: the lead as given, and everybody else as no candidate. */
  async function review(call, ofLead, { searchId, faceId } = found) {
    await call('openReview', { searchId });
    for (const { face } of (await call('getReview', { searchId })).items)
      await call('judge', { searchId, faceId: face.id, ...(face.id === faceId ? ofLead : NO_LEAD) });
  }
  return {
    ...made,
    ...found,
    ...(calls as any),
    tokens,
    review,
    standing: async () => (await found.list())[0].standing,
  };
}
