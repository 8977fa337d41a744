import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { INPUTS, type Handlers, type Input, type Method, type Results } from '../../app/contract/calls.ts';
import { found } from '../../app/domain/errors.ts';
import type { View } from '../../app/domain/faces.ts';
import type { Installation } from '../../app/domain/system.ts';
import * as cases from '../../app/services/cases.ts';
import { diagnose, modelsStatus } from '../../app/services/doctor.ts';
import * as galleries from '../../app/services/galleries.ts';
import * as imports from '../../app/services/imports/jobs.ts';
import { installModels, type InstallWatcher } from '../../app/services/models/install.ts';
import { pictureOf } from '../../app/services/pictures.ts';
import * as results from '../../app/services/searches/results.ts';
import { createSearch, extendSearch } from '../../app/services/searches/scoring.ts';
import type { Workbench } from '../../app/services/workbench.ts';
import { retrainingHandlers } from './retraining.ts';

/** What the engine process offers the main process. Only `call` carries messages from the page. */
export type EngineApi = ReturnType<typeof engineApi>;

const SCHEMAS: { [M in Method]: z.ZodType<Input<M>> } = INPUTS;

function isMethod(name: unknown): name is Method {
  return typeof name === 'string' && Object.hasOwn(INPUTS, name);
}

export function engineApi(workbench: Workbench, fetch: InstallWatcher['fetch']) {
  const { run } = workbench;
  const selections = new Map<string, imports.Selection>();
  let installation: Installation = { download: null, notes: [] };
  let installing: AbortController | undefined;

  function take(token: string): imports.Selection {
    const selection = found(selections.get(token), 'selection of files');
    selections.delete(token);
    return selection;
  }

  const handlers: Handlers = {
    listCases: () => run(cases.listCases),
    createCase: ({ name }) => run(cases.createCase, name),

    listGalleries: ({ caseId }) => run(galleries.listGalleries, caseId),
    createGallery: ({ caseId, role, name }) => run(galleries.createGallery, caseId, role, name),
    renameGallery: ({ galleryId, name }) => run(galleries.renameGallery, galleryId, name),
    listGalleryFaces: ({ galleryId, ...page }) => run(galleries.listGalleryFaces, galleryId, page),
    listFacesBeside: ({ faceId }) => run(galleries.listFacesBeside, faceId),
    chooseFace: ({ caseId, insteadOf, faceId }) => run(galleries.chooseFace, caseId, insteadOf, faceId),

    createImport: ({ galleryId, selection }) => run(imports.createImport, galleryId, take(selection)),
    runImport: ({ importId }) => run(imports.runImport, importId),
    cancelImport: ({ importId }) => run(imports.cancelImport, importId),
    listImports: ({ caseId }) => run(imports.listImports, caseId),
    listReceipts: ({ importId, status, ...page }) => run(imports.listReceipts, importId, page, status),
    firstFaceOf: ({ importId }) => run(imports.firstFaceOf, importId),

    createSearch: (search) => run(createSearch, { ...search, importId: null }),
    extendSearch: ({ searchId }) => run(extendSearch, searchId),
    listSearches: ({ caseId }) => run(results.listSearches, caseId),
    getSearch: ({ searchId }) => run(results.getSearch, searchId),
    countCandidates: ({ searchId, filter }) => run(results.countCandidates, searchId, filter),
    listCandidates: ({ searchId, filter, ...page }) => run(results.listCandidates, searchId, page, filter),
    getCandidate: ({ searchId, faceId, filter }) => run(results.getCandidate, searchId, faceId, filter),
    explainCandidate: ({ searchId, faceId }) => run(results.explainCandidate, searchId, faceId),

    modelsStatus: () => run(modelsStatus),
    installModels({ from, ...choice }) {
      if (installing) throw new Error('An installation is already running.');
      const request = { ...choice, from: from && take(from).paths[0] };
      installing = new AbortController();
      installation = { download: null, notes: [] };
      const onProgress = (now: Installation): void => void (installation = now);
      return run(installModels, request, { fetch, signal: installing.signal, onProgress }).finally(
        () => (installing = undefined),
      );
    },
    installation: () => installation,
    cancelInstallation: () =>
      installing?.abort(new Error('The download was cancelled. It goes on from where it stopped.')),
    diagnose: () => run(diagnose),

    ...retrainingHandlers(workbench, (selection) => found(take(selection).paths[0], 'file')),
  };

  function handle<M extends Method>(method: M, input: unknown): Results[M] | Promise<Results[M]> {
    const checked = SCHEMAS[method].safeParse(input);
    if (!checked.success) throw new Error(`The message ${method} is not valid. ${z.prettifyError(checked.error)}`);
    return handlers[method](checked.data);
  }

  return {
    call(method: unknown, input: unknown): unknown {
      if (!isMethod(method)) throw new Error('There is no such call.');
      return handle(method, input);
    },
    select(selection: imports.Selection): string {
      const token = randomUUID();
      selections.set(token, selection);
      return token;
    },
    picture: (faceId: number, view: View): Promise<Uint8Array> => run(pictureOf, faceId, view),
  };
}
