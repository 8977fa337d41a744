import { resolve } from 'node:path';
import { Command } from 'commander';
import type { Results } from '../../contract/calls.ts';
import { licenceText } from '../../domain/models/wording.ts';
import { handleOf, perform } from '../action.ts';
import { modelListing } from '../model-listing.ts';
import { note } from '../output.ts';
import { acceptLicences } from '../secrets.ts';

function* contentsOf({ models, ffmpeg }: Results['readBundle']): Generator<string> {
  for (const { title, licence } of models) yield `  ${title}: ${licenceText(licence)}`;
  if (ffmpeg) yield `  ffmpeg for ${ffmpeg}: LGPL or GPL, as "ffmpeg -L" says.`;
}

export const bundle = new Command('bundle').description('carry the models, and ffmpeg, to a machine with no network');

bundle
  .command('pack')
  .description("pack this machine's models, with their adapters and calibrations, into a new folder")
  .argument('<dir>')
  .option('--ffmpeg', 'add ffmpeg and ffprobe, for a machine of the same system and processor')
  .action((dir: string, { ffmpeg }: { ffmpeg?: true }, command: Command) =>
    perform(command, async ({ calls }) => {
      const manifest = await calls.packBundle({ folder: handleOf(dir), withFfmpeg: ffmpeg === true });
      const next = 'Copy it to the other machine, and there run "likeness bundle install FOLDER".';
      return {
        json: { folder: resolve(dir), models: manifest.models, ffmpeg: manifest.ffmpeg },
        lines: () => [`Packed into ${resolve(dir)}:`, ...contentsOf(manifest), next],
      };
    }),
  );

bundle
  .command('install')
  .description('check a bundle, show its licences, and install all that it holds')
  .argument('<dir>')
  .option('--accept-licence', 'accept the licences shown, without being asked')
  .action((dir: string, { acceptLicence }: { acceptLicence?: true }, command: Command) =>
    perform(command, async ({ calls }) => {
      const folder = handleOf(dir);
      for (const line of ['The bundle holds:', ...contentsOf(await calls.readBundle({ folder }))]) note(line);
      if (!acceptLicence) await acceptLicences(command);
      await calls.installBundle({ folder });
      return modelListing(calls);
    }),
  );
