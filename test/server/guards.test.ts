import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { request } from 'node:https';
import { hostname } from 'node:os';
import { connect } from 'node:tls';
import * as fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { CALLS } from '../../app/contract/calls.ts';
import { isOpenToSeats } from '../../app/contract/file-fields.ts';
import { LIMITS } from '../../app/contract/server/requests.ts';
import { fingerprintIn, serverUrlIn } from '../../app/domain/shared/seats.ts';
import { seededSite } from '../support/site.ts';
import { ALL, LEAD, PASSWORD } from '../support/team.ts';
import { lineTo, scriptAt, seatAt, serveInProcess, unit } from '../support/unit.ts';

/** Sends a request's headers, and no more of its body than is given. */
async function ask({ url }, method, path, headers = {}, body = '') {
  const sent = request(url + path, { method, headers, rejectUnauthorized: false, agent: false });
  sent.on('error', () => {});
  if (body) sent.end(body);
  else sent.flushHeaders();
  const [response] = await once(sent, 'response');
  const text = Buffer.concat(await response.toArray()).toString();
  sent.destroy();
  return { status: response.statusCode, ...JSON.parse(text) };
}

test('an address and a fingerprint are read however they are typed', async () => {
  expect(['server', ' Server:443 ', 'https://server', 'https://10.0.0.7:9/', '[::1]'].map(serverUrlIn)).toEqual([
    'https://server:8620',
    'https://server',
    'https://server',
    'https://10.0.0.7:9',
    'https://[::1]:8620',
  ]);
  for (const typed of ['', 'http://server', 'https://server/api', 'a b', 'https://user@server'])
    expect(() => serverUrlIn(typed)).toThrow('looks like');
  await fc.assert(
    fc.property(
      fc.uint8Array({ minLength: 32, maxLength: 32 }),
      fc.constantFrom('', ':', ' '),
      fc.constantFrom('', 'sha256 Fingerprint=', 'SHA-256: '),
      (bytes, gap, label) => {
        const pairs = Buffer.from(bytes).toString('hex').match(/../g)!;
        expect(fingerprintIn(`${label}${pairs.join(gap)}\n`)).toBe(pairs.join(':').toUpperCase());
        expect(() => fingerprintIn(pairs.slice(1).join(gap))).toThrow('64');
      },
    ),
  );
});

test('a server needs accounts, keeps its certificate, and a seat sends nothing to one with another', async () => {
  await expect(serveInProcess(seededSite())).rejects.toThrow('needs accounts');
  const { site, server, tokens } = await unit();
  await server.stop();
  const again = await serveInProcess(site);
  expect(again.fingerprint).toBe(server.fingerprint);
  await expect(seatAt(server, tokens.admin)('listCases')).rejects.toMatchObject({ code: 'UNREACHABLE' });

  const line = await lineTo((await unit()).server);
  const long = { name: 'admin', password: 'x'.repeat(10_000) };
  await expect(seatAt({ ...line, fingerprint: server.fingerprint })('signIn', long)).rejects.toThrow(
    'does not have the fingerprint',
  );
  expect(line.counts.up).toBeLessThan(4000);

  const own = site.put('own.pem', readFileSync(`${(await unit()).site.workspace}/server.pem`));
  const certificate = { certificate: own, key: own };
  expect((await serveInProcess(site, { certificate })).fingerprint).not.toBe(server.fingerprint);
  await expect(
    serveInProcess(site, { certificate: { ...certificate, key: `${site.workspace}/server.pem` } }),
  ).rejects.toThrow('another certificate');
});

test('what is past a limit is refused before its body has come, and so is another version', async () => {
  const { server, tokens, admin } = await unit();
  const json = { 'content-type': 'application/json' };
  const signedIn = { ...json, authorization: `Bearer ${tokens.admin}` };
  const post = (name, headers, body?) => ask(server, 'POST', `/api/${name}`, headers, body);
  expect(await post('signIn', { ...json, 'content-length': 20_000 })).toMatchObject({ status: 401 });
  expect(await post('listCases', { ...signedIn, 'content-length': 9e6 })).toMatchObject({
    status: 413,
    message: expect.stringContaining('8.0 MB'),
  });
  expect(await post('offerFiles', { ...signedIn, 'content-length': 65e6 })).toMatchObject({ status: 413 });
  expect(await post('listCases', signedIn)).toMatchObject({ status: 411 });
  expect(await post('signIn', { 'content-type': 'text/plain' }, '{}')).toMatchObject({ status: 415 });
  expect(await post('listCases', signedIn, '{')).toMatchObject({ status: 400 });
  expect(await post('listCases', json, '{}')).toMatchObject({ status: 401, code: 'SIGNED_OUT' });
  expect(await post('constructor', signedIn, '{}')).toMatchObject({ status: 404 });
  await expect(admin('offerFiles', { files: [{ name: 'a', bytes: 2 ** 50, sha256: '0'.repeat(64) }] })).rejects.toThrow(
    'Nothing was sent',
  );
  expect((await post('whoAmI', { 'likeness-version': '0.0.9' })).message).toContain('Upgrade this seat');
  expect((await post('whoAmI', { 'likeness-version': '0.10.0' })).message).toContain('upgrade the server to 0.10.0');

  const tries = [];
  for (let i = 0; i <= LIMITS.signInsAMinute; i++)
    tries.push(await post('signIn', json, JSON.stringify({ name: 'first', password: 'wrong' })));
  expect(tries.slice(0, 4).map(({ message }) => /too many wrong/.test(message))).toEqual([false, false, false, true]);
  // Two of the requests above count as tries.
  expect(tries.findIndex(({ status }) => status === 429)).toBe(LIMITS.signInsAMinute - 2);

  const sockets = Array.from({ length: LIMITS.connectionsOfOneAddress + 5 }, () =>
    connect({ host: '127.0.0.1', port: Number(new URL(server.url).port), rejectUnauthorized: false }),
  );
  onTestFinished(() => sockets.forEach((socket) => socket.destroy()));
  const outcomes = await Promise.allSettled(
    sockets.map((socket) =>
      once(
        socket.on('error', () => {}),
        'secureConnect',
      ),
    ),
  );
  expect(outcomes.filter(({ status }) => status === 'fulfilled').length).toBeLessThanOrEqual(
    LIMITS.connectionsOfOneAddress,
  );
});

test('events show each seat only what it may see, and end with its account; the log records the seat', async () => {
  const { server, admin, investigator, outsider, first, second, searchedCase } = await unit();
  const stop = new AbortController();
  onTestFinished(() => stop.abort());
  const heard: Record<string, any[]> = { outsider: [], nobody: [] };
  for (const [name, call] of Object.entries({ outsider, nobody: seatAt(server) }))
    void call('watch', {}, stop.signal).then(async (events) => {
      for await (const activity of events) heard[name].push(activity);
    });
  const { caseId, searchId, faceId } = await searchedCase(investigator, 'Secret');
  for (const name of ['first', 'second']) await investigator('setMember', { caseId, name, member: true });
  await first('openReview', { searchId });
  await first('judge', { searchId, faceId, ...LEAD });
  for (const [method, input] of [
    ['listCandidates', ALL],
    ['getCandidate', { faceId }],
    ['explainCandidate', { faceId }],
    ['listJudgements', { faceId }],
  ] as const)
    await expect(second(method, { searchId, ...input })).rejects.toThrow('withheld');

  await admin('changeAccount', { name: 'outsider', disabled: true });
  await vi.waitFor(() => expect(heard.outsider.at(-1).session.actor).toBeNull(), 10_000);
  expect(heard.outsider[0].session.actor.name).toBe('outsider');
  expect([...heard.outsider, ...heard.nobody].flatMap(({ jobs }) => jobs)).toEqual([]);
  expect(heard.nobody).toMatchObject([{ revision: 0 }]);
  const [last] = await admin('listAudit', { offset: 0, limit: 1 });
  expect(JSON.parse(last.ids).seat).toBe(`${hostname()} (127.0.0.1)`);
});

test('two people who change one thing are told, and changes to different parts are both kept', async () => {
  const { admin, investigator, searchedCase } = await unit();
  const { caseId, stills, importId, probe } = await searchedCase(investigator);
  await admin('setCaseDetails', { caseId, reference: '007', seen: { reference: '' } });
  await investigator('setCaseDetails', { caseId, purpose: 'A warrant', seen: { purpose: '' } });
  expect(await admin('listCases')).toMatchObject([{ reference: '007', purpose: 'A warrant' }]);

  const edits: [any, string, (value) => object, object][] = [
    [investigator, 'setCaseDetails', (reference) => ({ caseId, reference }), { reference: '007' }],
    [investigator, 'renameGallery', (name) => ({ galleryId: stills, name }), { name: 'Stills' }],
    [investigator, 'setProvenance', (camera) => ({ importId, provenance: { camera } }), { camera: '' }],
    [investigator, 'nameSubject', (name) => ({ caseId, faceId: probe.id, name }), { name: null }],
    [admin, 'setPolicy', (text) => ({ idleMinutes: text.length }), { idleMinutes: 15 }],
    [
      admin,
      'changeAccount',
      (text) => ({ name: 'first', roles: [text === 'One' ? 'admin' : 'investigator'] }),
      { roles: ['analyst'] },
    ],
  ];
  for (const [call, method, inputFor, seen] of edits) {
    await call(method, { ...inputFor('One'), seen });
    await expect(call(method, { ...inputFor('Other'), seen })).rejects.toMatchObject({
      code: 'CONFLICT',
      message: expect.stringMatching(/is now “(One|3|admin)”/),
    });
  }
});

test('the OpenAPI description has every served call, and a script can work by it', async () => {
  const { server } = await unit();
  const { paths } = await ask(server, 'GET', '/openapi.json');
  const served = Object.keys(CALLS).filter((name: any) => isOpenToSeats(name));
  expect(
    Object.keys(paths)
      .filter((path) => !path.includes('{'))
      .toSorted(),
  ).toEqual(served.map((name) => `/${name}`).toSorted());
  for (const name of served)
    expect(Object.keys(paths[`/${name}`].post.requestBody.content['application/json'].schema.properties ?? {})).toEqual(
      Object.keys(CALLS[name].shape),
    );

  const { call } = scriptAt(server);
  const token = await call(undefined, 'issueToken', { name: 'investigator', password: PASSWORD, days: 1 });
  expect(await call(token, 'createCase', { name: 'Scripted', reference: '7' })).toMatchObject({ reference: '7' });
  await expect(call(token, 'getSearch', { searchId: 9 })).rejects.toMatchObject({ status: 403 });
});
