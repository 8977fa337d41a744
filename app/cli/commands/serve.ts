import { resolve } from 'node:path';
import { Command, InvalidArgumentError } from 'commander';
import type { Options } from '../../contract/machine.ts';
import { USUAL_PORT } from '../../domain/shared/seats.ts';
import { workbenchFor } from '../engine.ts';
import { positiveNumber } from '../options.ts';
import { note, printReport } from '../output.ts';

interface ServeOptions extends Partial<Record<'certificate' | 'key' | 'backupTo' | 'backupKey', string>> {
  host: string;
  port: number;
  backupHours: number;
  backupDays: number;
}

function portNumber(text: string): number {
  if (!/^\d{1,5}$/.test(text) || Number(text) > 65_535)
    throw new InvalidArgumentError('It must be a whole number from 0 to 65535.');
  return Number(text);
}

export const serve = new Command('serve')
  .description("offer the workspace to a unit's seats over HTTPS, and print its address and fingerprint")
  .option('--host <host>', 'the address to listen on; 0.0.0.0 is every one of this machine', '127.0.0.1')
  .option('--port <n>', '0 takes a free one', portNumber, USUAL_PORT)
  .option('--certificate <file>', "the organisation's, in PEM (default: one that the server makes)")
  .option('--key <file>', 'its private key, in PEM')
  .option('--backup-to <dir>', 'make backups there')
  .option('--backup-key <key>', 'the age public key to encrypt them to, from "backup-key"')
  .option('--backup-hours <n>', 'how often', positiveNumber, 24)
  .option('--backup-days <n>', 'how long each is kept', positiveNumber, 14)
  .action(async (options: ServeOptions, command: Command) => {
    const { host, port, certificate, key, backupTo, backupKey } = options;
    if (command.optsWithGlobals<Options>().server)
      command.error('error: "serve" offers a workspace, so it takes no --server');
    if (!host.trim()) command.error('error: --host is empty');
    if (!certificate !== !key) command.error('error: --certificate and --key go together');
    if (!backupTo !== !backupKey) command.error('error: --backup-to and --backup-key go together');
    if (!backupTo && ['backupHours', 'backupDays'].some((name) => command.getOptionValueSource(name) === 'cli'))
      command.error('error: backups need --backup-to and --backup-key');

    const { startServer } = await import('../../contract/server/index.ts');
    // For the models that an admin installs from a seat.
    process.getBuiltinModule('node:http').setGlobalProxyFromEnv();
    const workbench = await workbenchFor(command, true);
    try {
      const server = await startServer(workbench, {
        host,
        port,
        tell: note,
        certificate: certificate && key ? { certificate, key } : undefined,
        backups:
          backupTo && backupKey
            ? {
                folder: resolve(backupTo),
                recipient: backupKey.trim(),
                everyHours: options.backupHours,
                keepDays: options.backupDays,
              }
            : undefined,
      });
      // The handlers stay, so that a second signal does not cut the stop short.
      const asked = new Promise((stop) => ['SIGINT', 'SIGTERM'].forEach((signal) => process.on(signal, stop)));
      console.log(JSON.stringify({ url: server.url, fingerprint: server.fingerprint }));
      await asked;
      await server.stop();
    } finally {
      await workbench.close();
    }
  });

export const backupKey = new Command('backup-key')
  .description("print a new pair of keys for a server's backups; keep the secret one away from the server")
  .action(async (_: object, command: Command) => {
    const keys = await (await import('../../contract/server/index.ts')).newBackupKey();
    const lines = [
      `# Public key, for --backup-key: ${keys.publicKey}`,
      '# The secret key is the passphrase of a restore:',
      keys.secretKey,
    ];
    await printReport({ json: keys, lines: () => lines }, command.optsWithGlobals<{ json?: true }>().json === true);
  });
