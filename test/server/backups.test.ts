import { readdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { newBackupKey } from '../../app/contract/server/index.ts';
import { put, scratch } from '../support/files.ts';
import { desk, PASSWORD } from '../support/team.ts';
import { traces } from '../support/traces.ts';
import { scriptAt, serveInProcess, unit } from '../support/unit.ts';

const named = (daysAgo) =>
  `likeness-backup-${new Date(Date.now() - daysAgo * 86_400_000).toISOString().replaceAll(/[-:]|\.\d+/g, '')}.likeness`;

test('scheduled backups open only with the secret key, expire, and show in the health check', async () => {
  const { site, server, investigator, searchedCase } = await unit();
  await searchedCase(investigator);
  await server.stop();
  const { publicKey, secretKey } = await newBackupKey();
  const folder = scratch();
  const [expired, kept] = [named(15), named(13)];
  for (const name of [expired, kept, 'notes.txt']) put(folder, name, 'x');
  const backups = { folder, recipient: publicKey, everyHours: 24, keepDays: 14 };
  await expect(serveInProcess(site, { backups: { ...backups, recipient: secretKey } })).rejects.toThrow(
    /^Backups need an age public key[^A]+$/,
  );
  await expect(serveInProcess(site, { backups: { ...backups, folder: join(site.workspace, 'in') } })).rejects.toThrow(
    'inside the workspace',
  );

  const again = await serveInProcess(site, { backups });
  const made = await vi.waitUntil(
    () => readdirSync(folder).find((name) => name > kept && name.endsWith('.likeness')),
    30_000,
  );
  expect(readdirSync(folder).toSorted()).toEqual([kept, made, 'notes.txt']);
  const health = async (at) => (await scriptAt(at).request('/health', undefined, {})).json();
  expect(await health(again)).toMatchObject({ ok: true, checks: { database: true, model: true, backups: true } });
  await again.stop();
  expect(traces(site, { secretKey })).toEqual([]);

  const elsewhere = desk();
  const restore = (passphrase) => elsewhere.solo('restore', { file: elsewhere.pick(join(folder, made)), passphrase });
  for (const wrong of [PASSWORD, publicKey, (await newBackupKey()).secretKey])
    await expect(restore(wrong)).rejects.toThrow('give the secret key');
  expect(await restore(`# a comment\n${secretKey}\n`)).toMatchObject({ cases: 1, missing: 0 });

  // A backup that cannot be whole fails the check.
  renameSync(join(folder, made), join(folder, expired));
  rmSync(join(site.workspace, 'originals'), { recursive: true });
  const damaged = await serveInProcess(site, { backups });
  await vi.waitFor(() => expect(damaged.told).toEqual([expect.stringContaining('lacks 9 damaged files')]), 30_000);
  expect(await health(damaged)).toMatchObject({ ok: false, checks: { backups: false } });
});
