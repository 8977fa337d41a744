import type { Handlers } from '../../app/contract/calls.ts';
import { revealList } from '../../app/services/accounts/blind-review.ts';
import { exportList } from '../../app/services/handover/candidate-list.ts';
import { exportCase } from '../../app/services/handover/export-case.ts';
import { openArchive } from '../../app/services/handover/open.ts';
import { exportPackage, exportReview } from '../../app/services/handover/packages.ts';
import { writeReport } from '../../app/services/handover/report.ts';
import * as judging from '../../app/services/review/judging.ts';
import { correctCandidate, correctProbe, markInGallery, takeBackMarking } from '../../app/services/review/marking.ts';
import { joinSubjects, listNamesakes } from '../../app/services/rosters/namesakes.ts';
import { listSubjects, nameSubject } from '../../app/services/rosters/naming.ts';
import { listGroup, markSeen, rejoinGroup, splitGroup } from '../../app/services/search/results.ts';
import { pathOf, sealingOf, type Desk } from './desk.ts';

export function reviewHandlers(desk: Desk) {
  const { run } = desk;
  return {
    listSubjects: ({ caseId }) => run(listSubjects, caseId),
    nameSubject: ({ caseId, faceId, ...naming }) => run(nameSubject, caseId, faceId, naming),
    listNamesakes: ({ caseId }) => run(listNamesakes, caseId),
    joinSubjects: ({ caseId, subjectIds }) => run(joinSubjects, caseId, subjectIds),
    revealList: ({ searchId }) => run(revealList, searchId),
    markSeen: ({ searchId }) => run(markSeen, searchId),
    listGroup: ({ searchId, faceId }) => run(listGroup, searchId, faceId),
    rejoinGroup: ({ searchId, faceId }) => run(rejoinGroup, searchId, faceId),
    splitGroup: ({ searchId, faceId }) => run(splitGroup, searchId, faceId),

    listQueue: () => run(judging.listQueue),
    openReview: ({ searchId }) => run(judging.openReview, searchId),
    getReview: ({ searchId }) => run(judging.getReview, searchId),
    viewCandidate: ({ searchId, faceId }) => run(judging.viewCandidate, searchId, faceId),
    adjust: ({ searchId, faceId, role, settings }) => run(judging.adjust, searchId, faceId, role, settings),
    judge: ({ searchId, faceId, ...opinion }) => run(judging.judge, searchId, faceId, opinion),
    listJudgements: ({ searchId, faceId }) => run(judging.listJudgements, searchId, faceId),
    offerPair: ({ searchId, faceId }) => run(judging.offerPair, searchId, faceId),
    markInGallery: ({ galleryId, ...marking }) => run(markInGallery, galleryId, marking),
    correctCandidate: ({ searchId, faceId, ...marking }) => run(correctCandidate, searchId, faceId, marking),
    correctProbe: ({ searchId, faceId, landmarks }) => run(correctProbe, searchId, faceId, landmarks),
    takeBackMarking: ({ caseId, faceId }) => run(takeBackMarking, caseId, faceId),

    writeReport: ({ caseId, selection, showAllFaces }) =>
      run(writeReport, caseId, pathOf(desk, selection), showAllFaces),
    exportList: ({ searchId, selection }) => run(exportList, searchId, pathOf(desk, selection)),
    exportCase: (input) => run(exportCase, input.caseId, sealingOf(desk, input)),
    exportPackage: (input) => run(exportPackage, input.searchId, sealingOf(desk, input)),
    exportReview: (input) => run(exportReview, input.searchId, sealingOf(desk, input)),
    openArchive: (input) => run(openArchive, sealingOf(desk, input), input),
  } satisfies Partial<Handlers>;
}
