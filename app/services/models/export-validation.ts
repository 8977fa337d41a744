// A validation as a PDF for an oversight body, with its figures as JSON beside it.
import { readFileSync } from 'node:fs';
import { extname } from 'node:path';
import { falseMatchPlot, validationBlocks } from '../../domain/models/validation-report.ts';
import { found } from '../../domain/shared/errors.ts';
import { LEAD_NOTICE } from '../../domain/shared/wording.ts';
import { claimOutput } from '../../formats/files/outputs.ts';
import type { Context } from '../context.ts';
import { defineJob } from '../jobs/define.ts';
import { ID } from '../shared/fields.ts';
import { outputPath } from '../shared/file-fields.ts';
import { isOwnPdf } from '../shared/own-pdf.ts';
import { svgOf } from '../shared/plots.ts';

const TITLE = 'Validation of facial search: ';
const KIND = 'a validation as Likeness wrote it';

function isFindings(path: string): boolean {
  return 'falseMatches' in JSON.parse(readFileSync(path, 'utf8'));
}

/**
 * Checks both places before any work is done for them.
 * @param path the PDF's; the JSON takes the same name
 */
async function claimBoth(path: string) {
  const stem = /^\.(pdf|json)$/i.test(extname(path)) ? path.slice(0, -extname(path).length) : path;
  const paths = { pdf: /\.pdf$/i.test(path) ? path : `${stem}.pdf`, json: `${stem}.json` };
  const pdf = await claimOutput(paths.pdf, KIND, (there) => isOwnPdf(there, TITLE));
  const json = await claimOutput(paths.json, KIND, isFindings);
  return { paths, pdf, json };
}

export const VALIDATION_FILES = outputPath((path) => claimBoth(path).then(({ json, pdf }) => [json, pdf]));

/** @returns what writes a validation there */
export async function claimValidationFiles(context: Context, path: string) {
  const { paths, pdf, json } = await claimBoth(path);

  return async (id: number): Promise<typeof paths & { lackedFonts: boolean }> => {
    const validation = context.read((store) => found(store.validations.get(id), 'validation'));
    const plot = Buffer.from(await svgOf(falseMatchPlot(validation)));
    const printed = await context.engine.run('print', {
      title: TITLE + validation.model,
      header: LEAD_NOTICE,
      footer: `Validation ${id}`,
      blocks: validationBlocks(validation, plot),
    });
    await pdf.write(printed.pdf);
    await json.write(`${JSON.stringify(validation, null, 2)}\n`);
    context.write((_, __, log) => log('export-validation', { validation: id }));
    return { ...paths, lackedFonts: printed.lackedFonts };
  };
}

export const exportValidation = defineJob(
  { kind: 'export' },
  'administer',
  { validationId: ID, file: VALIDATION_FILES },
  async (context, { validationId, file }) => (await claimValidationFiles(context, file))(validationId),
);
