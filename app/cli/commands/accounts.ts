import { Command, InvalidArgumentError, Option } from 'commander';
import type { Client } from '../../contract/calls.ts';
import { ACCOUNT_ROLES, type AccountRole, type Policy } from '../../domain/accounts/access.ts';
import { perform } from '../action.ts';
import { positiveInteger, yesOrNo } from '../options.ts';
import { done, table, type Report } from '../output.ts';
import { secret } from '../secrets.ts';

function roleList(text: string): AccountRole[] {
  return text.split(',').map((typed) => {
    const role = ACCOUNT_ROLES.find((each) => each === typed.trim().toLowerCase());
    if (!role) throw new InvalidArgumentError(`Each must be one of ${ACCOUNT_ROLES.join(', ')}.`);
    return role;
  });
}

const rolesOption = (): Option =>
  new Option('--roles <list>', `of ${ACCOUNT_ROLES.join(', ')}, parted by commas`).argParser(roleList);

async function listing(calls: Client): Promise<Report> {
  const all = await calls.listAccounts({});
  const rows = all.map(({ name, roles, disabled }) => [name, roles.join(', '), disabled ? 'disabled' : '']);
  return { json: { accounts: all }, lines: () => table(['Name', 'Roles', ''], rows) };
}

export const accounts = new Command('accounts').description(
  'keep the accounts; with none, the workspace acts for the system user',
);

accounts
  .command('list')
  .description('list the accounts')
  .action((_: object, command: Command) => perform(command, async ({ calls }) => listing(calls)));

accounts
  .command('add')
  .description(
    'add an account; the first is an admin too, and from then on everybody signs in (env: LIKENESS_NEW_PASSWORD)',
  )
  .argument('<name>')
  .addOption(rolesOption().makeOptionMandatory())
  .action((name: string, { roles }: { roles: AccountRole[] }, command: Command) =>
    perform(command, async ({ calls, as }) => {
      const token = await calls.addAccount({ name, roles, password: await secret(command, 'New password') });
      return listing(token ? as(token) : calls);
    }),
  );

accounts
  .command('set')
  .description("change an account's roles, disable it, or reset its password")
  .argument('<name>')
  .addOption(rolesOption())
  .option('--disabled <yes|no>', 'a disabled account cannot sign in', yesOrNo)
  .option('--password', 'set a new one (env: LIKENESS_NEW_PASSWORD)')
  .action((name: string, options: { roles?: AccountRole[]; disabled?: boolean; password?: true }, command: Command) =>
    perform(command, async ({ calls }) => {
      await calls.changeAccount({
        ...options,
        name,
        password: options.password && (await secret(command, 'New password')),
      });
      return done(`The account ${name} is changed.`);
    }),
  );

accounts
  .command('password')
  .description('change your own password (env: LIKENESS_PASSWORD, LIKENESS_NEW_PASSWORD)')
  .action((_: object, command: Command) =>
    perform(command, async ({ calls }) => {
      await calls.changePassword({
        old: await secret(command, 'Password'),
        password: await secret(command, 'New password'),
      });
      return done('Your password is changed, and your other tokens have ended.');
    }),
  );

accounts
  .command('recover')
  .description(
    "reset an admin's password, as the system user who owns the workspace; it is logged (env: LIKENESS_NEW_PASSWORD)",
  )
  .argument('<name>')
  .action((name: string, _: object, command: Command) =>
    perform(
      command,
      async ({ calls }) => {
        await calls.recoverAdmin({ name, password: await secret(command, 'New password') });
        return done(`${name} can sign in again.`);
      },
      { signIn: false },
    ),
  );

export const login = new Command('login')
  .description('print a token for LIKENESS_TOKEN (env: LIKENESS_PASSWORD)')
  .argument('<name>')
  .option('--days <n>', 'how long it lasts', positiveInteger, 1)
  .action((name: string, { days }: { days: number }, command: Command) =>
    perform(
      command,
      async ({ calls }) => {
        const token = await calls.issueToken({ name, password: await secret(command, 'Password'), days });
        return { json: { token }, lines: () => [token] };
      },
      { signIn: false },
    ),
  );

export const logout = new Command('logout')
  .description('end the token in LIKENESS_TOKEN')
  .action((_: object, command: Command) =>
    perform(command, async ({ calls }) => (await calls.signOut({}), done('Signed out.')), { signIn: false }),
  );

export const policy = new Command('policy')
  .description("set the workspace's rules")
  .option(
    '--require-details <yes|no>',
    'a case needs a reference, a purpose and a retention date before any search',
    yesOrNo,
  )
  .option(
    '--require-authorisation <yes|no>',
    'a case must say who authorised its searches, when, and under which reference',
    yesOrNo,
  )
  .option('--idle-minutes <n>', 'when an idle window locks', positiveInteger)
  .option('--group <name>', 'open the files to this operating-system group')
  .option('--no-group', 'keep the files to their owner')
  .action(({ group, ...changes }: Partial<Policy> & { group?: string | false }, command: Command) =>
    perform(command, async ({ calls }) => {
      if (group !== undefined) await calls.shareWorkspace({ group: group || null });
      const rules = await calls.setPolicy(changes);
      return {
        json: rules,
        lines: () => [
          `Case details are ${rules.requireDetails ? 'required' : 'optional'}, and an authorisation is ${rules.requireAuthorisation ? 'required' : 'optional'}. An idle window locks after ${rules.idleMinutes} min.`,
          ...(group === undefined
            ? []
            : [`The files are ${group ? `open to the group ${group}` : 'for their owner alone'}.`]),
        ],
      };
    }),
  );
