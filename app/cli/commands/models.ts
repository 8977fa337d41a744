import { Command, Option } from 'commander';
import type { Input } from '../../contract/calls.ts';
import { MODEL_NAME } from '../../domain/models/models.ts';
import { handleOf, perform, type Tools } from '../action.ts';
import { modelListing } from '../model-listing.ts';
import { anyNumber, positiveNumber } from '../options.ts';
import { note, type Report } from '../output.ts';
import { install } from './install.ts';

async function reembedAll({ calls }: Tools): Promise<Report> {
  (await calls.reembed({})).forEach(note);
  return modelListing(calls);
}

export const models = new Command('models').description('list, install and choose models').addCommand(install);

models
  .command('list')
  .description('show the catalogue, what of it is installed, and the models made or added here')
  .action((_: object, command: Command) => perform(command, async ({ calls }) => modelListing(calls)));

models
  .command('add')
  .description('add an ArcFace-style ONNX network of your own, to name with --model')
  .argument('<name>', 'what to call it')
  .argument('<file>', 'takes aligned 3×112×112 crops, and gives one embedding for each')
  .requiredOption('--licence <name>', 'the licence that it comes under')
  .option('--research-only', 'that licence does not allow casework')
  .addOption(new Option('--channels <order>', 'of its input').choices(['rgb', 'bgr']).default('rgb'))
  .requiredOption(
    '--mean <level>',
    'taken from each 0–255 value: 127.5 for most, 0 if the network does so itself',
    anyNumber,
  )
  .requiredOption(
    '--deviation <levels>',
    'then divides it: 127.5 for most, 1 if the network does so itself',
    positiveNumber,
  )
  .action((name: string, file: string, options: Input<'addModel'>, command: Command) =>
    perform(command, async ({ calls }) => {
      await calls.addModel({ ...options, name, file: handleOf(file) });
      return modelListing(calls);
    }),
  );

models
  .command('use')
  .description('promote a model for this workspace, and embed its faces again; earlier searches keep their scores')
  .argument('<name>', 'from "models list"')
  .option('--force', 'even if it was not shown to be better, or has no error rates')
  .action((name: string, { force }: { force?: true }, command: Command) =>
    perform(command, async (tools) => {
      // It may be a trained model's folder.
      await tools.calls.promote({ name: MODEL_NAME.test(name) ? name : handleOf(name), force: force === true });
      return reembedAll(tools);
    }),
  );

models
  .command('rollback')
  .description('go back to the model that was in use before the last promotion')
  .action((_: object, command: Command) =>
    perform(command, async (tools) => {
      await tools.calls.rollBack({});
      return reembedAll(tools);
    }),
  );

models
  .command('reembed')
  .description('embed the faces that the model in use has not, as after an interrupted promotion')
  .action((_: object, command: Command) => perform(command, reembedAll));
