import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { INPUTS, type Handlers, type Input, type Method, type Results } from '../../app/contract/calls.ts';
import type { PictureKind, Reply } from '../../app/contract/index.ts';
import { found } from '../../app/domain/shared/errors.ts';
import { pictureOf, stillOf, trackFrameOf } from '../../app/services/cases/pictures.ts';
import type { Selection } from '../../app/services/imports/jobs.ts';
import type { Workbench } from '../../app/services/workbench.ts';
import { adminHandlers } from './admin.ts';
import { caseHandlers } from './cases.ts';
import type { Desk } from './desk.ts';
import { reviewHandlers } from './review.ts';

/** What the engine process offers the main process. Only `call` carries messages from the page. */
export type EngineApi = ReturnType<typeof engineApi>;

/** The same, as it is seen from the main process. */
export interface RemoteEngine extends Omit<EngineApi, 'call'> {
  call: (...args: Parameters<EngineApi['call']>) => Promise<Reply<unknown>>;
}

const SCHEMAS: { [M in Method]: z.ZodType<Input<M>> } = INPUTS;

function isMethod(name: unknown): name is Method {
  return typeof name === 'string' && Object.hasOwn(INPUTS, name);
}

function handle<M extends Method>(desk: Desk, method: M, input: unknown): Results[M] | Promise<Results[M]> {
  const checked = SCHEMAS[method].safeParse(input);
  if (!checked.success) throw new Error(`The message ${method} is not valid. ${z.prettifyError(checked.error)}`);
  const handlers: Handlers = { ...caseHandlers(desk), ...reviewHandlers(desk), ...adminHandlers(desk) };
  return handlers[method](checked.data);
}

export function engineApi(workbench: Workbench, fetch: Desk['fetch']) {
  const selections = new Map<string, Selection>();
  const underWay = { installation: { download: null, notes: [] }, shareOfPairs: 0 };

  const peek = (key: string): Selection => found(selections.get(key), 'selection of files');

  function take(key: string): Selection {
    const selection = peek(key);
    selections.delete(key);
    return selection;
  }

  return {
    call(token: string | undefined, method: unknown, input: unknown): unknown {
      if (!isMethod(method)) throw new Error('There is no such call.');
      return handle({ run: workbench.as(token), fetch, take, peek, underWay }, method, input);
    },
    select(selection: Selection): string {
      const key = randomUUID();
      selections.set(key, selection);
      return key;
    },
    /** The id is a face's, or for a `still` a detection's. */
    async picture(token: string | undefined, id: number, view: PictureKind): Promise<Uint8Array> {
      const run = workbench.as(token);
      if (typeof view === 'number') return run(trackFrameOf, id, view);
      return view === 'still' ? run(stillOf, id) : run(pictureOf, id, view);
    },
  };
}
