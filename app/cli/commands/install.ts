import { Command, Option } from 'commander';
import { allows, kindOf, offerFor, USES, type Use } from '../../domain/models/models.ts';
import type { ModelsStatus, ModelStatus } from '../../domain/models/system.ts';
import { licenceText, modelCautions } from '../../domain/models/wording.ts';
import { handleOf, perform } from '../action.ts';
import { modelListing } from '../model-listing.ts';
import { note } from '../output.ts';
import { acceptLicences, ask } from '../secrets.ts';

interface InstallOptions {
  use?: Use;
  from?: string;
  acceptLicence?: true;
}

async function askUse(command: Command): Promise<Use> {
  const answer = await ask(command, 'Is this for research or for casework? ', '--use research or --use casework');
  return USES.find((use) => answer !== '' && use.startsWith(answer.toLowerCase())) ?? askUse(command);
}

/** The named model alone stands for its kind; of a kind not named and not yet installed, the usual offer does. */
function choicesFor(
  { catalogue }: ModelsStatus,
  use: Use,
  name: string | undefined,
  from: string | undefined,
): ModelStatus[] {
  const offer = from ? catalogue.filter((model) => allows(model, use)) : offerFor(catalogue, use);
  if (name === undefined) return offer;
  const named = catalogue.find((model) => model.name === name);
  if (!named) throw new Error(`The catalogue has no model named ${name}. See "likeness models list".`);
  const otherKind = offer.filter((model) => kindOf(model) !== kindOf(named));
  return otherKind.some((model) => model.installed) ? [named] : [named, ...otherKind];
}

export const install = new Command('install')
  .description('show the licences, then download and verify the best models that your use allows')
  .argument('[name]', 'a model from "models list", instead of the best small one')
  .addOption(new Option('--use <use>', 'what the models are for').choices(USES))
  .option('--from <dir>', 'copy from this folder instead of downloading')
  .option('--accept-licence', 'accept the licences shown, without being asked')
  .action((name: string | undefined, options: InstallOptions, command: Command) =>
    perform(command, async ({ calls }) => {
      const use = options.use ?? (await askUse(command));
      const choices = choicesFor(await calls.modelsStatus({}), use, name, options.from);
      note('Of each kind, the first model that can be had is installed.');
      for (const model of choices) {
        note(`  ${[`${model.title}, ${model.megabytes} MB`, ...modelCautions(model)].join(' · ')}`);
        note(`    ${licenceText(model.licence)}`);
      }
      if (!options.acceptLicence) await acceptLicences(command);

      // Importing node:http loads its whole client, which every other command would wait for.
      process.getBuiltinModule('node:http').setGlobalProxyFromEnv();
      const names = choices.map((model) => model.name);
      (await calls.installModels({ use, names, from: handleOf(options.from) })).forEach(note);
      return modelListing(calls);
    }),
  );
