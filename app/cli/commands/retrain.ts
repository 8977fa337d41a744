import { Command, Option } from 'commander';
import { unlessCancelled } from '../../domain/shared/errors.ts';
import { stampText } from '../../domain/shared/times.ts';
import {
  comparisonTable,
  durationText,
  stateText,
  TAR_TEXT,
  verdictText,
} from '../../domain/training/retraining-wording.ts';
import { PRESET_NAMES, type Preset, type Retraining } from '../../domain/training/retraining.ts';
import { perform, type Tools } from '../action.ts';
import { positiveInteger } from '../options.ts';
import { note, table, type Report } from '../output.ts';

function standing({ id, state, progress, problem }: Retraining): string {
  const next = state === 'paused' ? ` "likeness retrain resume ${id}" goes on.` : '';
  return `Retraining ${id} is ${state}, after ${progress.losses.length} steps.${problem ? ` ${problem}` : ''}${next}`;
}

function report(job: Retraining): Report {
  const { outcome, model, base } = job;
  if (!outcome) return { json: job, lines: () => [standing(job)] };
  const [header = [], ...rows] = comparisonTable(outcome);
  const use = `"likeness models use ${model}${outcome.verdict === 'better' ? '' : ' --force'}" puts it to use.`;
  return {
    json: job,
    lines: () => [`${model}: ${verdictText(outcome, base)}`, '', ...table(header, rows), '', TAR_TEXT, use],
  };
}

async function outcomeOf({ calls }: Tools, id: number): Promise<Report> {
  const job = await calls.awaitRetraining({ retrainingId: id });
  if (job.state !== 'done') throw new Error(standing(job));
  return report(job);
}

export const retrain = new Command('retrain').description("retrain the model in use on the workspace's pairs");

retrain
  .command('start')
  .description('train, then test against the model in use on a quarter of the people, who are held out')
  .addOption(new Option('--preset <name>', 'quick trains the head only').choices(PRESET_NAMES).default('full'))
  .action(({ preset }: { preset: Preset }, command: Command) =>
    perform(
      command,
      async (tools) => {
        const id = await tools.calls.startRetraining({ preset });
        note(
          `Retraining ${id} takes ${durationText((await tools.calls.expectedTimes({}))[preset])}. Ctrl+C pauses it.`,
        );
        return outcomeOf(tools, id);
      },
      { stopsGently: true },
    ),
  );

function onOne(name: string, description: string, act: (tools: Tools, id: number) => Promise<Report>): void {
  retrain
    .command(name)
    .description(description)
    .argument('<number>', 'from "retrain list"', positiveInteger)
    .action((id: number, _: object, command: Command) =>
      perform(command, async (tools) => act(tools, id), { stopsGently: true }),
    );
}

onOne('resume', 'go on from the last checkpoint, after a pause or a crash', async (tools, id) => {
  await tools.calls.runRetraining({ retrainingId: id }).catch(unlessCancelled);
  return outcomeOf(tools, id);
});
onOne('show', 'show how far a retraining is, or its result', async ({ calls }, id) =>
  report(await calls.getRetraining({ retrainingId: id })),
);
for (const request of ['pause', 'cancel'] as const) {
  onOne(request, `${request} a retraining, wherever it runs`, async ({ calls }, id) => {
    await calls.stopRetraining({ retrainingId: id, request });
    return report(await calls.getRetraining({ retrainingId: id }));
  });
}

retrain
  .command('list')
  .description("list the workspace's retrainings")
  .action((_: object, command: Command) =>
    perform(command, async ({ calls }) => {
      const retrainings = await calls.listRetrainings({});
      const rows = retrainings.map((job) => [
        String(job.id),
        stampText(job.createdAt),
        job.preset,
        job.base,
        stateText(job),
      ]);
      return { json: { retrainings }, lines: () => table(['Number', 'Started', 'Preset', 'From', 'State'], rows) };
    }),
  );
