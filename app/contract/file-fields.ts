// Which of a call's fields stand for files, as both a seat and its server need to know.
import { z } from 'zod';
import { crossingOf } from '../services/shared/file-fields.ts';
import { PATH, PATH_TO_PREVIEW } from '../services/shared/grants.ts';
import type { FileField } from '../services/transfers/receiving.ts';
import { CALLS, type Method } from './calls.ts';

export const ON_THE_SERVER_ONLY =
  'This works on the server’s own folders, so it is for the command line on the server, without --server.';

function fieldsOf(name: Method): [string, z.ZodType][] {
  return Object.entries(CALLS[name].shape);
}

export function fileFieldsOf(name: Method): FileField[] {
  return fieldsOf(name).flatMap(([key, schema]) => {
    const crossing = crossingOf(schema);
    return crossing ? { key, schema, crossing } : [];
  });
}

export function isOpenToSeats(name: Method): boolean {
  return (
    CALLS[name].needs !== 'console' &&
    !fieldsOf(name).some(([, schema]) => schema === PATH || schema === PATH_TO_PREVIEW)
  );
}
