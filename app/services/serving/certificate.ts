// The certificate by which seats know their server: the organisation's, or one that the server makes once and keeps.
import { createPrivateKey, KeyObject, webcrypto, X509Certificate } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { isIP } from 'node:net';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { messageOf } from '../../domain/shared/errors.ts';
import { writeDurably } from '../../formats/files/files.ts';
import { NAMES } from '../../formats/files/workspace-layout.ts';

/** Seats trust its fingerprint, not its dates, and every seat would have to accept a new one. */
const YEARS = 30;
const ALGORITHM = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' };

export interface CertificateFiles {
  certificate: string;
  key: string;
}

async function selfSigned(host: string): Promise<string> {
  // oxlint-disable-next-line import/no-unassigned-import -- the next library needs this polyfill
  await import('reflect-metadata');
  const x509 = await import('@peculiar/x509');
  const keys = await webcrypto.subtle.generateKey(ALGORITHM, true, ['sign', 'verify']);
  const names = new Set([host, hostname(), 'localhost', '127.0.0.1', '::1']);
  const made = await x509.X509CertificateGenerator.createSelfSigned({
    name: 'CN=Likeness',
    notBefore: new Date(Date.now() - 86_400_000),
    notAfter: new Date(Date.now() + YEARS * 365 * 86_400_000),
    signingAlgorithm: ALGORITHM,
    keys,
    extensions: [
      new x509.SubjectAlternativeNameExtension(
        [...names].map((value) => ({ type: isIP(value) ? 'ip' : 'dns', value })),
      ),
      new x509.ExtendedKeyUsageExtension([x509.ExtendedKeyUsage.serverAuth]),
    ],
  });
  return `${made.toString('pem')}\n${KeyObject.from(keys.privateKey).export({ type: 'pkcs8', format: 'pem' }).toString()}`;
}

async function ownFiles(workspace: string, host: string): Promise<CertificateFiles> {
  const path = join(workspace, NAMES.certificate);
  if (!existsSync(path)) await writeDurably(path, await selfSigned(host));
  return { certificate: path, key: path };
}

export async function certificateFor(workspace: string, host: string, given?: CertificateFiles) {
  const files = given ?? (await ownFiles(workspace, host));
  try {
    const [cert, key] = [readFileSync(files.certificate, 'utf8'), readFileSync(files.key, 'utf8')];
    const parsed = new X509Certificate(cert);
    if (!parsed.checkPrivateKey(createPrivateKey(key))) throw new Error('The key is that of another certificate.');
    return { cert, key, fingerprint: parsed.fingerprint256 };
  } catch (error) {
    throw new Error(
      `${files.certificate} cannot be used with ${files.key}. Both must be in PEM, and the key without a passphrase. (${messageOf(error)})`,
      { cause: error },
    );
  }
}
