import { Command, CommanderError, Option } from 'commander';
import { DESCRIPTION, VERSION } from '../contract/machine.ts';
import { BACKENDS, DEVICES, FRAMINGS } from '../domain/models/models.ts';
import { messageOf } from '../domain/shared/errors.ts';
import { accounts, login, logout, policy } from './commands/accounts.ts';
import { audit } from './commands/audit.ts';
import { batch } from './commands/batch.ts';
import { bundle } from './commands/bundle.ts';
import { calibrate } from './commands/calibrate.ts';
import { cases } from './commands/case.ts';
import { compare } from './commands/compare.ts';
import { doctor } from './commands/doctor.ts';
import { evaluate } from './commands/evaluate.ts';
import { experiment } from './commands/experiment.ts';
import { backup, exports, open, replay, restore } from './commands/handover.ts';
import { importing, imports, roster } from './commands/import.ts';
import { jobs } from './commands/jobs.ts';
import { models } from './commands/models.ts';
import { occlude } from './commands/occlude.ts';
import { pairs } from './commands/pairs.ts';
import { people } from './commands/people.ts';
import { retrain } from './commands/retrain.ts';
import { rosters } from './commands/rosters.ts';
import { rank, search } from './commands/search.ts';
import { backupKey, serve } from './commands/serve.ts';
import { timeline } from './commands/timeline.ts';
import { adapt, pretrain, train } from './commands/train.ts';
import { usage } from './commands/usage.ts';
import { validate } from './commands/validate.ts';
import { verify } from './commands/verify.ts';
import { video } from './commands/video.ts';
import { note } from './output.ts';

const FAILED = 1;
const WRONG_USAGE = 2;

const program = new Command('likeness')
  .description(DESCRIPTION)
  .version(VERSION)
  .option('--workspace <dir>', 'where cases are kept, created if need be (env: LIKENESS_WORKSPACE)')
  .addOption(
    new Option('--server <url>', "work on a unit's server instead (env: LIKENESS_SERVER)").conflicts([
      'workspace',
      'model',
      'detector',
      'backend',
      'device',
      'idCrop',
    ]),
  )
  .option('--fingerprint <sha256>', "the server's, as it prints it (env: LIKENESS_FINGERPRINT)")
  .option('--models <dir>', 'use the best models in this folder, read-only (env: LIKENESS_MODELS)')
  .option('--model <name>', 'the recogniser to use, from "models list", or the folder of a trained one')
  .option('--detector <name>', 'the detector to use, from "models list"')
  .addOption(new Option('--backend <name>', `what runs the networks (default: ${BACKENDS[0]})`).choices(BACKENDS))
  .addOption(new Option('--device <name>', 'auto takes a GPU where it is faster (default: auto)').choices(DEVICES))
  .addOption(
    new Option('--id-crop <by>', "how ID photos are cut; box is the paper's (default: landmarks)").choices(FRAMINGS),
  )
  .option('--json', 'print one JSON document instead of a table');

const GROUPS = {
  'Casework:': [
    search,
    compare,
    importing,
    roster,
    rosters,
    imports,
    rank,
    batch,
    people,
    timeline,
    video,
    cases,
    exports,
    open,
    replay,
    jobs,
  ],
  'Administration:': [accounts, login, logout, policy, audit, usage, verify, backup, restore, serve, backupKey, doctor],
  'Models:': [
    models,
    bundle,
    pairs,
    retrain,
    validate,
    evaluate,
    calibrate,
    occlude,
    adapt,
    train,
    pretrain,
    experiment,
  ],
};
for (const [heading, commands] of Object.entries(GROUPS))
  for (const command of commands) program.addCommand(command.helpGroup(heading));

function configure(command: Command): void {
  command
    .exitOverride()
    .showHelpAfterError('(add --help to see how it is used)')
    .configureHelp({ showGlobalOptions: true });
  command.commands.forEach(configure);
}
configure(program);

// A reader such as `head` may stop early, which is no failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') note(`likeness: ${error.message}`);
  process.exit(error.code === 'EPIPE' ? 0 : FAILED);
});

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : WRONG_USAGE;
  else {
    note(`likeness: ${messageOf(error)}`);
    process.exitCode = FAILED;
  }
}
