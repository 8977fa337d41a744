// Every call, by its name. A call is defined in its feature's file; only a new file needs a line here.
import type { z } from 'zod';
import * as accounts from '../services/accounts/accounts.ts';
import * as accountsActivity from '../services/accounts/activity.ts';
import * as accountsAuditReading from '../services/accounts/audit-reading.ts';
import * as accountsAudit from '../services/accounts/audit.ts';
import * as accountsBlindReview from '../services/accounts/blind-review.ts';
import * as accountsSessions from '../services/accounts/sessions.ts';
import * as cases from '../services/cases/cases.ts';
import * as casesFaces from '../services/cases/faces.ts';
import * as casesGalleries from '../services/cases/galleries.ts';
import * as casesNamedFiles from '../services/cases/named-files.ts';
import * as casesPictures from '../services/cases/pictures.ts';
import * as casesTypedTime from '../services/cases/typed-time.ts';
import * as casesVerifyOriginals from '../services/cases/verify-originals.ts';
import * as erasureErase from '../services/erasure/erase.ts';
import * as erasureTargets from '../services/erasure/targets.ts';
import * as handoverBackup from '../services/handover/backup.ts';
import * as handoverCandidateList from '../services/handover/candidate-list.ts';
import * as handoverExportCase from '../services/handover/export-case.ts';
import * as handoverOpen from '../services/handover/open.ts';
import * as handoverPackages from '../services/handover/packages.ts';
import * as handoverReplay from '../services/handover/replay.ts';
import * as handoverReport from '../services/handover/report.ts';
import * as handoverRestore from '../services/handover/restore.ts';
import * as importsBring from '../services/imports/bring.ts';
import * as importsProbe from '../services/imports/probe.ts';
import * as importsReceipts from '../services/imports/receipts.ts';
import * as importsRun from '../services/imports/run.ts';
import * as importsSearchFiles from '../services/imports/search-files.ts';
import * as importsUndo from '../services/imports/undo.ts';
import * as investigationBatch from '../services/investigation/batch.ts';
import * as investigationSearchSpot from '../services/investigation/search-spot.ts';
import * as modelsAdd from '../services/models/add.ts';
import * as modelsBundle from '../services/models/bundle.ts';
import * as modelsDoctor from '../services/models/doctor.ts';
import * as modelsEvaluate from '../services/models/evaluate.ts';
import * as modelsExportValidation from '../services/models/export-validation.ts';
import * as modelsInstall from '../services/models/install.ts';
import * as modelsPromotion from '../services/models/promotion.ts';
import * as modelsReembed from '../services/models/reembed.ts';
import * as modelsValidate from '../services/models/validate.ts';
import * as peopleCards from '../services/people/cards.ts';
import * as peopleGrouping from '../services/people/grouping.ts';
import * as playerFrames from '../services/player/frames.ts';
import * as playerSearchSpan from '../services/player/search-span.ts';
import * as playerTakeFrame from '../services/player/take-frame.ts';
import * as reviewJudging from '../services/review/judging.ts';
import * as reviewMarking from '../services/review/marking.ts';
import * as reviewUsage from '../services/review/usage.ts';
import * as rostersNamesakes from '../services/rosters/namesakes.ts';
import * as rostersNaming from '../services/rosters/naming.ts';
import * as searchCompare from '../services/search/compare.ts';
import * as searchResults from '../services/search/results.ts';
import * as searchScoring from '../services/search/scoring.ts';
import * as searchStart from '../services/search/start.ts';
import * as searchTimeline from '../services/search/timeline.ts';
import * as searchUpkeep from '../services/search/upkeep.ts';
import type { Call } from '../services/shared/call.ts';
import * as standingEdit from '../services/standing/edit.ts';
import * as standingRosters from '../services/standing/rosters.ts';
import * as standingSearch from '../services/standing/search.ts';
import * as standingSheet from '../services/standing/sheet.ts';
import * as standingVersions from '../services/standing/versions.ts';
import * as transfersOffers from '../services/transfers/offers.ts';
import * as trainingAdapt from '../services/training/adapt.ts';
import * as trainingCalibrate from '../services/training/calibrate.ts';
import * as trainingExperimentsAblation from '../services/training/experiments/ablation.ts';
import * as trainingExperimentsOcclusionImpact from '../services/training/experiments/occlusion-impact.ts';
import * as trainingExperimentsRandomMatching from '../services/training/experiments/random-matching.ts';
import * as trainingOcclude from '../services/training/occlude.ts';
import * as trainingPairsAdd from '../services/training/pairs/add.ts';
import * as trainingPairsLabelling from '../services/training/pairs/labelling.ts';
import * as trainingPretrain from '../services/training/pretrain.ts';
import * as trainingRetrainingPlan from '../services/training/retraining/plan.ts';
import * as trainingRetrainingRun from '../services/training/retraining/run.ts';
import * as trainingTransfer from '../services/training/transfer.ts';

type CallsIn<Module> = {
  [Name in keyof Module as Module[Name] extends { needs: string } ? Name : never]: Module[Name];
};

function callsIn<Module extends object>(module: Module): CallsIn<Module>;
function callsIn(module: object): object {
  return Object.fromEntries(Object.entries(module).filter(([, each]) => typeof each === 'function' && 'needs' in each));
}

const BY_NAME = {
  ...callsIn(accounts),
  ...callsIn(accountsActivity),
  ...callsIn(accountsAudit),
  ...callsIn(accountsAuditReading),
  ...callsIn(accountsBlindReview),
  ...callsIn(accountsSessions),
  ...callsIn(cases),
  ...callsIn(casesFaces),
  ...callsIn(casesGalleries),
  ...callsIn(casesNamedFiles),
  ...callsIn(casesPictures),
  ...callsIn(casesTypedTime),
  ...callsIn(casesVerifyOriginals),
  ...callsIn(erasureErase),
  ...callsIn(erasureTargets),
  ...callsIn(handoverBackup),
  ...callsIn(handoverCandidateList),
  ...callsIn(handoverExportCase),
  ...callsIn(handoverOpen),
  ...callsIn(handoverPackages),
  ...callsIn(handoverReplay),
  ...callsIn(handoverReport),
  ...callsIn(handoverRestore),
  ...callsIn(importsBring),
  ...callsIn(importsProbe),
  ...callsIn(importsReceipts),
  ...callsIn(importsRun),
  ...callsIn(importsSearchFiles),
  ...callsIn(importsUndo),
  ...callsIn(investigationBatch),
  ...callsIn(investigationSearchSpot),
  ...callsIn(modelsAdd),
  ...callsIn(modelsBundle),
  ...callsIn(modelsDoctor),
  ...callsIn(modelsEvaluate),
  ...callsIn(modelsExportValidation),
  ...callsIn(modelsInstall),
  ...callsIn(modelsPromotion),
  ...callsIn(modelsReembed),
  ...callsIn(modelsValidate),
  ...callsIn(peopleCards),
  ...callsIn(peopleGrouping),
  ...callsIn(playerFrames),
  ...callsIn(playerSearchSpan),
  ...callsIn(playerTakeFrame),
  ...callsIn(reviewJudging),
  ...callsIn(reviewMarking),
  ...callsIn(reviewUsage),
  ...callsIn(rostersNamesakes),
  ...callsIn(rostersNaming),
  ...callsIn(searchCompare),
  ...callsIn(searchResults),
  ...callsIn(searchScoring),
  ...callsIn(searchStart),
  ...callsIn(searchTimeline),
  ...callsIn(searchUpkeep),
  ...callsIn(standingEdit),
  ...callsIn(standingRosters),
  ...callsIn(standingSearch),
  ...callsIn(standingSheet),
  ...callsIn(standingVersions),
  ...callsIn(trainingAdapt),
  ...callsIn(trainingCalibrate),
  ...callsIn(trainingExperimentsAblation),
  ...callsIn(trainingExperimentsOcclusionImpact),
  ...callsIn(trainingExperimentsRandomMatching),
  ...callsIn(trainingOcclude),
  ...callsIn(trainingPairsAdd),
  ...callsIn(trainingPairsLabelling),
  ...callsIn(trainingPretrain),
  ...callsIn(trainingRetrainingPlan),
  ...callsIn(trainingRetrainingRun),
  ...callsIn(trainingTransfer),
  ...callsIn(transfersOffers),
};

type Calls = typeof BY_NAME;
export type Method = keyof Calls;
export type Input<M extends Method> = z.input<z.ZodObject<Calls[M]['shape'], z.core.$strict>>;
export type Results = { [M in Method]: Awaited<ReturnType<Calls[M]>> };
export type Client = { [M in Method]: (input: Input<M>, options?: { signal?: AbortSignal }) => Promise<Results[M]> };

export const CALLS: Record<Method, Call<any>> = BY_NAME;
