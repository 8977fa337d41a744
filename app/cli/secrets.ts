// Passwords and passphrases never stand in a command's arguments, where other users of the machine could read them.
import { createInterface } from 'node:readline/promises';
import type { Command } from 'commander';

function requireTerminal(command: Command, instead: string): void {
  if (!process.stdin.isTTY) command.error(`error: with no terminal to ask on, give ${instead}`);
}

/** @param option what answers the question where there is no terminal to ask on */
export async function ask(command: Command, question: string, option: string): Promise<string> {
  requireTerminal(command, option);
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  return (await terminal.question(question).finally(() => terminal.close())).trim();
}

/** Fails, saying that nothing was `done`, unless the user says yes. */
export async function confirm(command: Command, question: string, option: string, done: string): Promise<void> {
  if (!/^y/i.test(await ask(command, `${question} [y/N] `, option))) throw new Error(`Nothing was ${done}.`);
}

export function acceptLicences(command: Command): Promise<void> {
  return confirm(command, 'Accept these licences?', '--accept-licence', 'installed');
}

const VARIABLES = {
  Password: 'LIKENESS_PASSWORD',
  'New password': 'LIKENESS_NEW_PASSWORD',
  Passphrase: 'LIKENESS_PASSPHRASE',
};

/** @param twice for one that is being set, where a slip would lock its owner out */
export async function secret(
  command: Command,
  kind: keyof typeof VARIABLES,
  twice = kind === 'New password',
): Promise<string> {
  const given = process.env[VARIABLES[kind]];
  if (given) return given;
  requireTerminal(command, VARIABLES[kind]);
  const { default: prompt } = await import('@inquirer/password');
  const typed = await prompt({ message: `${kind}:` }, { output: process.stderr });
  if (twice && typed !== (await prompt({ message: 'Again:' }, { output: process.stderr })))
    throw new Error('The two differ.');
  return typed;
}
