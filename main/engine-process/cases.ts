import type { Handlers } from '../../app/contract/calls.ts';
import type { Installation } from '../../app/domain/models/system.ts';
import * as cases from '../../app/services/cases/cases.ts';
import * as galleries from '../../app/services/cases/galleries.ts';
import { listTrackFrames } from '../../app/services/cases/pictures.ts';
import * as imports from '../../app/services/imports/jobs.ts';
import { runImport } from '../../app/services/imports/run.ts';
import { undoImport } from '../../app/services/imports/undo.ts';
import { deviceAtWork, diagnose, modelsStatus } from '../../app/services/models/doctor.ts';
import { installModels } from '../../app/services/models/install.ts';
import * as results from '../../app/services/search/results.ts';
import { createSearch, extendSearch, listMore } from '../../app/services/search/scoring.ts';
import { prepareSearch } from '../../app/services/search/upkeep.ts';
import { forAdmin, pathOf, type Desk } from './desk.ts';

export function caseHandlers(desk: Desk) {
  const { run, take, fetch, underWay } = desk;
  return {
    listCases: () => run(cases.listCases),
    createCase: ({ name }) => run(cases.createCase, name),

    listGalleries: ({ caseId }) => run(galleries.listGalleries, caseId),
    createGallery: ({ caseId, role, name }) => run(galleries.createGallery, caseId, role, name),
    renameGallery: ({ galleryId, name }) => run(galleries.renameGallery, galleryId, name),
    listGalleryFaces: ({ galleryId, byTime, ...page }) =>
      byTime ? run(galleries.listFacesByTime, galleryId, page) : run(galleries.listGalleryFaces, galleryId, page),
    listFacesBeside: ({ faceId }) => run(galleries.listFacesBeside, faceId),
    listTrackFrames: ({ faceId }) => run(listTrackFrames, faceId),
    chooseFace: ({ caseId, insteadOf, faceId }) => run(galleries.chooseFace, caseId, insteadOf, faceId),

    createImport: ({ galleryId, selection, details }) => run(imports.createImport, galleryId, take(selection), details),
    createRosterImport: ({ galleryId, selection }) =>
      run(imports.createRosterImport, galleryId, pathOf(desk, selection)),
    retryImport: ({ importId }) => run(imports.retryImport, importId),
    undoImport: ({ importId }) => run(undoImport, importId),
    setProvenance: ({ importId, provenance }) => run(imports.setProvenance, importId, provenance),
    runImport: ({ importId, watched }) => run(runImport, importId, undefined, { watched }),
    cancelImport: ({ importId }) => run(imports.cancelImport, importId),
    listImports: ({ caseId }) => run(imports.listImports, caseId),
    listReceipts: ({ importId, status, ...page }) => run(imports.listReceipts, importId, page, status),
    firstFaceOf: ({ importId }) => run(imports.firstFaceOf, importId),

    prepareSearch: ({ galleryId }) => run(prepareSearch, galleryId),
    createSearch: (search) => run(createSearch, { ...search, importId: null }),
    extendSearch: ({ searchId }) => run(extendSearch, searchId),
    listMore: ({ searchId, rows }) => run(listMore, searchId, { rows }),
    listSearches: ({ caseId }) => run(results.listSearches, caseId),
    getSearch: ({ searchId }) => run(results.getSearch, searchId),
    countCandidates: ({ searchId, filter }) => run(results.countCandidates, searchId, filter),
    listCandidates: ({ searchId, filter, ...page }) => run(results.listCandidates, searchId, page, filter),
    getCandidate: ({ searchId, faceId, filter }) => run(results.getCandidate, searchId, faceId, filter),
    explainCandidate: ({ searchId, faceId }) => run(results.explainCandidate, searchId, faceId),

    modelsStatus: () => run(modelsStatus),
    installModels({ from, ...choice }) {
      if (underWay.installing) throw new Error('An installation is already running.');
      const request = { ...choice, from: from && pathOf(desk, from) };
      const { signal } = (underWay.installing = new AbortController());
      underWay.installation = { download: null, notes: [] };
      const onProgress = (now: Installation): void => void (underWay.installation = now);
      return run(installModels, request, { fetch, signal, onProgress }).finally(
        () => (underWay.installing = undefined),
      );
    },
    installation: () => forAdmin(desk, underWay.installation),
    cancelInstallation: () =>
      forAdmin(desk, underWay.installing)?.abort(
        new Error('The download was cancelled. It goes on from where it stopped.'),
      ),
    diagnose: () => run(diagnose),
    deviceAtWork: () => run(deviceAtWork),
  } satisfies Partial<Handlers>;
}
