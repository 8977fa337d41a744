// Set-up, run in a copy of its scripts, against installers and servers of the test's own.
import { execFile } from 'node:child_process';
import { hash } from 'node:crypto';
import { once } from 'node:events';
import { cpSync, existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, onTestFinished, test } from 'vitest';
import { once as doOnce } from '../../scripts/setup/steps.ts';
import { BINDING, putDllBesideBinding } from '../../scripts/setup/tensorflow.ts';
import { put, scratch } from '../support/files.ts';
import { zipOf } from '../support/media.ts';
import { noise } from '../support/random.ts';
import { ROOT } from '../support/real.ts';
import { modelHost } from '../support/server.ts';

test('a step counts as done only while its results are there', async () => {
  const folder = scratch();
  const step = { title: 'Testing', stamp: join(folder, 'stamp'), results: () => [join(folder, 'result')] };
  await expect(doOnce({ ...step, work() {} })).rejects.toThrow(/did not leave .*result/);
  expect(existsSync(step.stamp)).toBe(false);

  let runs = 0;
  const work = () => put(folder, 'result', `${++runs}`);
  await doOnce({ ...step, work });
  await doOnce({ ...step, work });
  expect(runs).toBe(1);
  rmSync(join(folder, 'result'));
  await doOnce({ ...step, work });
  expect(runs).toBe(2);
});

test("TensorFlow's DLL goes beside its binding, also in a packaged app", () => {
  const installed = scratch();
  const packaged = scratch();
  put(installed, 'deps/lib/tensorflow.dll', 'library');
  for (const folder of [installed, packaged]) {
    put(folder, BINDING, '');
    putDllBesideBinding(installed, folder);
    expect(readFileSync(join(folder, 'lib/napi-v8/tensorflow.dll'), 'utf8')).toBe('library');
  }
});

/** A checkout with Electron's package but not its program, on a machine without micromamba. */
function checkout() {
  const root = scratch();
  const electron = join(root, 'node_modules', 'electron');
  for (const name of ['scripts', 'package.json']) cpSync(join(ROOT, name), join(root, name), { recursive: true });
  for (const name of ['install.js', 'package.json'])
    put(electron, name, readFileSync(join(ROOT, 'node_modules', 'electron', name)));
  async function run(script, variables = {}) {
    const env = {
      PATH: '',
      NODE_PATH: [join(ROOT, 'node_modules', 'electron', 'node_modules'), join(ROOT, 'node_modules')].join(':'),
      npm_execpath: process.env.npm_execpath,
      electron_config_cache: join(root, 'cache'),
      ...variables,
    };
    return (await promisify(execFile)(process.execPath, ['--eval', script], { cwd: root, env })).stderr;
  }
  const provideElectron = (retry, variables?) =>
    run(`import('./scripts/setup/index.ts').then(({ provide }) => provide('Electron', ${retry}))`, variables);
  return { root, electron, run, provideElectron, stamp: join(root, 'node_modules', '.likeness', 'Electron') };
}

/** Serves a release of Electron, whose program is large enough to be unpacked in many pieces. */
async function mirrorFor(electron) {
  const { version } = JSON.parse(readFileSync(join(electron, 'package.json'), 'utf8'));
  const name = `electron-v${version}-linux-${process.arch}.zip`;
  const program = Buffer.from(noise('electron', 300_000).buffer);
  const zip = await zipOf({ electron: program, version });
  put(electron, 'checksums.json', JSON.stringify({ [name]: hash('sha256', zip) }));
  return { program, variables: { ELECTRON_MIRROR: `${(await modelHost({ [name]: zip })).url}/` } };
}

/** Notes where it is asked to connect, and refuses. */
async function proxy() {
  const asked = new Set();
  const server = createServer().listen(0, '127.0.0.1');
  server.on('connect', ({ url }, socket) => {
    asked.add(url);
    socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
  });
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  return { asked, HTTPS_PROXY: `http://127.0.0.1:${(server.address() as any).port}` };
}

describe.runIf(process.platform === 'linux')('set-up', () => {
  test('does not believe an installer that ends well with nothing unpacked, and tries again when asked', async () => {
    const { electron, provideElectron, stamp } = checkout();
    put(electron, 'install.js', '');
    expect(await provideElectron(false)).toMatch(/did not leave[^]*Electron could not be set up/);
    expect(existsSync(stamp)).toBe(false);
    expect(await provideElectron(false)).toBe('');
    expect(await provideElectron(true)).toContain('Setting up Electron');
  });

  test("unpacks Electron with its own installer, despite an earlier run's stamps", async () => {
    const { electron, provideElectron, stamp } = checkout();
    for (const name of [stamp, `${stamp}-tried`]) put('', name, hash('sha256', ''));
    const { program, variables } = await mirrorFor(electron);
    await provideElectron(false, variables);
    expect(readFileSync(join(electron, 'dist', 'electron')).equals(program)).toBe(true);
    expect(await provideElectron(true, variables)).toBe('');
  });

  test("replaces conda-forge's Electron once the download works, and keeps it until then", async () => {
    const { electron, provideElectron } = checkout();
    put(electron, 'path.txt', 'electron');
    for (const name of ['FOR-TESTING-ONLY.txt', 'electron', 'version']) put(electron, `dist/${name}`, '41.1.0');
    const { variables } = await mirrorFor(electron);
    await provideElectron(true, { ELECTRON_MIRROR: `${(await modelHost({})).url}/` });
    expect(readFileSync(join(electron, 'dist', 'electron'), 'utf8')).toBe('41.1.0');
    await provideElectron(true, variables);
    expect(readdirSync(join(electron, 'dist'))).toEqual(['electron', 'version']);
  });

  test('downloads Electron and Node through HTTPS_PROXY', async () => {
    const { electron, provideElectron, run } = checkout();
    await mirrorFor(electron);
    const { host } = new URL((await modelHost({})).url);
    const forElectron = await proxy();
    const forNode = await proxy();
    await provideElectron(true, { ELECTRON_MIRROR: `https://${host}/`, HTTPS_PROXY: forElectron.HTTPS_PROXY });
    const script = `import('./scripts/node.js').then(({ download }) => download('https://${host}/node')).catch(() => {})`;
    await run(script, { HTTPS_PROXY: forNode.HTTPS_PROXY });
    expect([...forElectron.asked, ...forNode.asked]).toEqual([host, host]);
  });
});
