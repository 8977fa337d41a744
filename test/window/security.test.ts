import { test } from 'vitest';
import { has } from '../support/real.ts';
import { modelHost } from '../support/server.ts';
import { seededSite } from '../support/site.ts';
import { expect, launch } from '../support/window.ts';

test.runIf(has.electron)('the page is isolated, cannot leave, and gets only what the contract allows', async () => {
  const site = seededSite();
  const { app, page, createCase } = await launch(site);
  const host = await modelHost({});
  await createCase('Case');

  const preferences = await app.evaluate(({ BrowserWindow }) =>
    BrowserWindow.getAllWindows()[0].webContents.getLastWebPreferences(),
  );
  expect(preferences).toMatchObject({
    contextIsolation: true,
    sandbox: true,
    nodeIntegration: false,
    webSecurity: true,
  });
  expect(await page.evaluate(() => [typeof require, typeof process, Object.keys(window.likeness).toSorted()])).toEqual([
    'undefined',
    'undefined',
    [
      'askServer',
      'browse',
      'call',
      'leavePlace',
      'logFailure',
      'moveTo',
      'recentCases',
      'saveDiagnostics',
      'select',
      'showMenus',
      'watch',
      'whereabouts',
    ],
  ]);

  const call = (method, input) => page.evaluate(([m, i]) => window.likeness.call(m, i), [method, input]);
  expect(await call('constructor', {})).toEqual({ error: 'There is no such call.' });
  expect((await call('listGalleries', { caseId: '1 OR 1' })).error).toContain('not valid');
  expect((await call('importFiles', { galleryId: 1, paths: [site.folder] })).error).toContain('not valid');
  expect((await call('importFiles', { galleryId: 1, files: crypto.randomUUID() })).error).toContain(
    'no such selection',
  );

  expect((await call('importFiles', { galleryId: 1, files: site.folder })).error).toContain('not valid');
  expect((await call('recoverAdmin', { name: 'x', password: 'x' })).error).toContain('for the command line');

  const served = (path) =>
    app.evaluate(
      async ({ session }, url) => (await session.fromPartition('likeness').fetch(url)).status,
      `likeness://app${path}`,
    );
  expect(await served('/index.html')).toBe(200);
  for (const path of ['/faces/1/thumbnail', '/faces/1/constructor', '/..%2Fmain%2Findex.js', '/../main/index.js']) {
    expect(await served(path)).toBe(404);
  }

  const reached = await page.evaluate(async (url) => {
    document.head.append(Object.assign(document.createElement('script'), { textContent: 'window.ran = true' }));
    const image = Object.assign(new Image(), { src: `${url}/image` });
    const outcomes = await Promise.allSettled([fetch(url), image.decode()]);
    const opened = window.open(url);
    location.href = url;
    await new Promise((resolve) => setTimeout(resolve, 500));
    return { ran: window.ran, opened, href: location.href, outcomes: outcomes.map(({ status }) => status) };
  }, host.url);
  expect(reached).toEqual({
    ran: undefined,
    opened: null,
    href: 'likeness://app/index.html',
    outcomes: ['rejected', 'rejected'],
  });
  expect(host.requests).toEqual([]);
});
