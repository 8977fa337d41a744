import { expect, onTestFinished, test, vi } from 'vitest';
import { CALLS } from '../../app/contract/calls.ts';
import { replyOf, SIGNED_OUT, unwrap } from '../../app/contract/index.ts';
import { randomUUID } from 'node:crypto';
import { fileFieldsOf, isOpenToSeats } from '../../app/contract/file-fields.ts';
import { scriptAt, serveInProcess } from '../support/unit.ts';
import { desk, LEAD, PASSWORD, team } from '../support/team.ts';

const I = 'investigator';
const A = 'analyst';
const M = 'admin';
const ALLOWED: [roles: string[], inCase: boolean, methods: string][] = [
  [[I, A, M, 'nobody'], false, 'whoAmI signIn watch takeOverJob issueToken recoverAdmin'],
  [
    [I, A, M],
    false,
    'stayAwake changePassword listCases caseNamed modelsStatus diagnose deviceAtWork modelInUse listPromotions reembed listJobs cancelJob resumeJob offerFiles reserveOutput replay signOut ' +
      'listRosters rosterNamed listRosterVersions findEntries countEntries entryNamed listFieldValues draftRoster getRosterDraft acceptRosterDraft discardRosterDraft putEntry removeEntry',
  ],
  [[I, A], false, 'openArchive'],
  [[I], false, 'createCase openOrCreateGallery compare searchFiles searchGallery searchForSpot'],
  [[A], false, 'listQueue'],
  [[I, M], false, 'listAccounts'],
  [[I, M], true, 'setCaseDetails listMembers setMember'],
  [
    [I],
    true,
    `createGallery renameGallery chooseFace importFiles importRoster importAndSearch runImport cancelImport retryImport listFilesToResend undoImport setProvenance
     prepareSearch createSearch nameSubject joinSubjects typeTime checkCaseDetails groupPeople searchFootage searchRoster searchBatch`,
  ],
  [[A], true, 'openReview getReview judge exportReview'],
  [
    [I, A],
    true,
    `listGalleries listGalleryFaces listFacesBeside listTrackFrames getImport listAllReceipts listImports listReceipts firstFaceOf extendSearch listMore listSearches getSearch
     countCandidates listCandidates getCandidate explainCandidate listSubjects listNamesakes takeBackMarking revealList markSeen listGroup splitGroup rejoinGroup viewCandidate
     adjust listJudgements offerPair markInGallery correctCandidate correctProbe writeReport exportList exportCase exportPackage
     openVideo readFrames readOverview framePicture listVideoSightings getTrackPath videoNamed listFacesInFrame takeFrame searchSpan
     fileNamed getPeople viewPeople listPeople getPerson listSightings listAllPeople splitPerson joinPeople getTimeline listBatches getBatch completeBatch`,
  ],
  [
    [M],
    false,
    `installModels addModel packBundle readBundle installBundle shareWorkspace targetNamed trainingPhotosNamed verifyOriginals
 evaluate calibrateModel occludeFolder adapt train pretrain ablation occlusionImpact randomMatching
 addAccount changeAccount setPolicy setLegalHold listHoldings planErasure erase countAudit countMatchingAudit readAudit listAudit
     verifyAudit exportAudit backUp planRestore restore addPairs summarisePairs pairsToLabel labelPair expectedTimes startRetraining awaitRetraining getRetraining
     runRetraining stopRetraining listRetrainings objectionTo promote rollBack validate 
     listValidations exportValidation createRoster listRosterRights setRosterRight eraseRoster reportUsage exportUsage sweepLater`,
  ],
];

const FILE_KEYS = ['file', 'files', 'folder', 'source', 'output', 'photo', 'stills', 'ids', 'spots'];

/** How a call is made, and how it gets a handle for a file that is not there. */
const TRANSPORTS = {
  'in process': async ({ api, pick }) => ({ ...api, reaches: () => true, handle: async () => pick('out/file') }),
  'over HTTPS': async ({ site }) => {
    const { call } = scriptAt(await serveInProcess(site));
    async function handle(token, method, key) {
      const way = fileFieldsOf(method).find((field) => field.key === key)?.crossing.way;
      if (!token || !way) return randomUUID();
      if (way === 'fetched') return call(token, 'reserveOutput', { name: 'file' });
      return (await call(token, 'offerFiles', { files: [], paths: ['file'] })).handle;
    }
    return { call, handle, reaches: isOpenToSeats, picture: (token, id, view) => call(token, 'picture', { id, view }) };
  },
};

test.for(Object.keys(TRANSPORTS))(
  '%s, every call is open to exactly its roles, and within a case to its members',
  async (transport) => {
    const made = desk();
    const { accounts, searchedCase } = made;
    const { calls, tokens } = await accounts({ admin: [M], investigator: [I], analyst: [A], outsider: [I, A] });
    const { caseId, ids, stills, importId, searchId, face, faceId } = await searchedCase(calls.investigator);
    await calls.investigator('setMember', { caseId, name: 'analyst', member: true });
    const batchId = await calls.investigator('searchBatch', { galleryId: stills, subjectsIn: ids });
    const api = await TRANSPORTS[transport](made);
    // Valid in form, and mostly harmless: a short passphrase, an unknown name or a missing file stops the call after its check.
    // prettier-ignore
    const values = {
    caseId, galleryId: stills, importId, searchId, faceId, insteadOf: faceId, probeFaceId: faceId, detectionId: face.detectionId,
    name: 'x', password: '', old: PASSWORD, passphrase: '', roles: [], member: true, held: true, offset: 0, limit: 1, filter: {}, rows: 1, provenance: {},
    role: 'spot', reference: '', purpose: '', retainUntil: null, use: 'research', names: ['x'], showAllFaces: false, force: false,
    landmarks: Array.from({ length: 5 }, () => [0, 0]), queue: 'offers', idFace: 1, spotFace: 1, label: null, preset: 'quick',
    subjectIds: [8, 9], wanted: { of: 'training' }, text: '', target: { kind: 'case', caseId }, jobId: 99, days: 1, group: null, caseName: '', top: 1, searchIn: stills, withFfmpeg: false,
 licence: '', channels: 'rgb', mean: 0, deviation: 1, protocol: 'lfw', condition: 'clean', cover: 'mask', seed: '1', changes: {}, width: 1, validateEvery: 1, steps: 1, depth: 'head',
 stream: 1, frame: 0, count: 1, side: 64, firstFrame: 0, lastFrame: 0,
 batchId, rosterId: 9, rosterName: 'x', entryId: 9, heading: '', draftOf: '', right: 'keep', given: true, personId: 9, personIds: [8, 9], faceIds: [9], sha256: face.sha256, time: '',
 retrainingId: 9, validationId: 9, request: 'pause', settings: { brightness: 1, contrast: 1, rotation: 0, mirrored: false }, ...LEAD,
  };
    const rules = ALLOWED.flatMap(([roles, inCase, methods]) =>
      methods.split(/\s+/).map((method) => ({ method, roles, inCase })),
    );
    expect(rules.map(({ method }) => method).toSorted()).toEqual(
      Object.keys(CALLS)
        .filter((method) => method !== 'picture' && method !== 'listThumbnails')
        .toSorted(),
    );

    const [got, wanted]: string[][] = [[], []];
    for (const { method, roles, inCase } of rules.toSorted(
      (p, q) => Number(p.method === 'signOut') - Number(q.method === 'signOut'),
    )) {
      for (const [name, token] of Object.entries({ ...tokens, nobody: undefined })) {
        const input: any = Object.fromEntries(Object.entries(values).filter(([key]) => key in CALLS[method].shape));
        for (const key of FILE_KEYS.filter((each) => each in CALLS[method].shape))
          input[key] = await api.handle(token, method, key);
        if (method === 'offerFiles') Object.assign(input, { files: [], galleryId: undefined });
        if (method.endsWith('Usage')) Object.assign(input, { from: '', to: '' });
        if (method === 'train') input.preset = 'gentle';
        if (method === 'addModel') input.name = '';
        const message = await api.call(token, method, input).then(() => '', String);
        expect(message).not.toMatch(/The call \w+ is not valid|did not check|no such transfer/);
        expect(message.includes('for the command line on the server')).toBe(!api.reaches(method));
        if (!api.reaches(method)) continue;
        if (!/Sign in first|This is for an|not a member/.test(message)) got.push(`${name} ${method}`);
        if (name === 'outsider' ? !inCase && roles.some((role) => [I, A].includes(role)) : roles.includes(name))
          wanted.push(`${name} ${method}`);
      }
      if (method !== 'listGalleries') continue;
      const batches = await Promise.allSettled(
        [...Object.values(tokens), undefined].map((token) => api.call(token, 'listThumbnails', { ids: [faceId] })),
      );
      expect(batches.map(({ status }) => status === 'fulfilled')).toEqual([false, true, true, false, false]);
      for (const [id, view] of [
        [faceId, 'thumbnail'],
        [face.detectionId, 'still'],
      ]) {
        const seen = await Promise.allSettled(
          [...Object.values(tokens), undefined].map((token) => api.picture(token, id, view)),
        );
        expect(seen.map(({ status }) => status === 'fulfilled')).toEqual([false, true, true, false, false]);
      }
    }
    expect(got).toEqual(wanted);
  },
);

test('a use case that checks nothing cannot reach the store once there are accounts', async () => {
  const { site, accounts } = desk();
  const { tokens } = await accounts({ admin: [M] });
  expect(() => site.open().as(tokens.admin)((context) => context.read((store) => store.cases.list()))).toThrow(
    'did not check',
  );
});

test('wrong passwords slow down, an idle window locks, and work keeps it open', async () => {
  const { solo, accounts } = desk();
  const { admin } = (await accounts({ admin: [M] })).calls;
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => void vi.useRealTimers());
  const signIn = (password) => solo('signIn', { name: ' ADMIN', password });
  const tries = await Promise.allSettled(Array.from({ length: 6 }, () => signIn('wrong')));
  expect(tries.map(({ reason }: any) => /too many/.test(reason))).toEqual([false, false, false, true, true, true]);
  await expect(signIn(PASSWORD)).rejects.toThrow('Try again in 2 s');
  vi.advanceTimersByTime(14 * 60_000);
  expect(await signIn(PASSWORD)).toMatch(/^[\da-f]{64}$/);

  await admin('stayAwake');
  vi.advanceTimersByTime(14 * 60_000);
  expect((await admin('whoAmI')).actor.name).toBe('admin');
  vi.advanceTimersByTime(2 * 60_000);
  expect((await admin('whoAmI')).actor).toBeNull();
  await expect(unwrap(replyOf(() => admin('stayAwake')).then(structuredClone))).rejects.toMatchObject({
    code: SIGNED_OUT,
    message: expect.stringContaining('Sign in first'),
  });
});

test('the last admin stays, a disabled account is out at once, and a policy holds searches back', async () => {
  const { admin, first, investigator, caseId, stills, probe } = await team();
  await expect(admin('changeAccount', { name: 'admin', roles: [A] })).rejects.toThrow('no admin');
  await admin('changeAccount', { name: 'first', disabled: true });
  await expect(first('listCases')).rejects.toThrow('Sign in first');
  await admin('changeAccount', { name: 'first', disabled: false });
  await expect(first('listCases')).rejects.toThrow('Sign in first');

  await admin('setPolicy', { requireDetails: true });
  const search = () => investigator('createSearch', { galleryId: stills, probeFaceId: probe.id });
  await expect(search()).rejects.toThrow('retention date');
  const details = { caseId, reference: '007', purpose: 'A warrant' };
  await expect(investigator('setCaseDetails', { ...details, retainUntil: '2030-02-30' })).rejects.toThrow(
    'no such date',
  );
  await investigator('setCaseDetails', { ...details, retainUntil: '2030-02-28' });
  expect(await search()).toBe(2);
});
