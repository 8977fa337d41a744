// The real server in a process of its own, and seats for it in this one.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Client } from '../../app/contract/calls.ts';
import { Seat } from '../../app/contract/seat/index.ts';
import { addAccount } from '../../app/services/accounts/accounts.ts';
import type { Context } from '../../app/services/context.ts';
import { resolveSettings } from '../../app/services/shared/settings.ts';
import { openWorkbench } from '../../app/services/workbench.ts';
import { ROOT } from '../../scripts/node.js';
import { PASSPHRASE } from './tools.ts';

const ACCOUNT = { name: 'everybody', password: PASSPHRASE };

/** Fills a workspace, and gives it the account that a server needs. */
export async function prepare(workspace: string, fill: (context: Context) => Promise<void>): Promise<void> {
  const workbench = openWorkbench(resolveSettings({ workspace }));
  await workbench.run(fill);
  await workbench.run(addAccount, { ...ACCOUNT, roles: ['investigator', 'analyst', 'admin'] });
  await workbench.close();
}

export async function serve(workspace: string) {
  const args = [join(ROOT, 'bin/likeness'), '--workspace', workspace, 'serve', '--port', '0'];
  const child = spawn(process.execPath, args, { stdio: ['ignore', 'pipe', 'inherit'] });
  process.on('exit', () => child.kill());
  const [line] = await once(createInterface(child.stdout), 'line');
  const seats: Seat[] = [];
  return {
    pid: child.pid!,
    async seat(): Promise<Client> {
      const seat = new Seat(JSON.parse(line));
      seats.push(seat);
      return seat.as(await seat.as(undefined).issueToken({ ...ACCOUNT, days: 1 }));
    },
    async [Symbol.asyncDispose](): Promise<void> {
      for (const seat of seats) await seat.close();
      child.kill();
      await once(child, 'exit');
    },
  };
}
