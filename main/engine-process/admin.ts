import type { Handlers } from '../../app/contract/calls.ts';
import { addAccount, changeAccount, listAccounts, setPolicy } from '../../app/services/accounts/accounts.ts';
import { countAudit, exportAudit, listAudit, verifyAudit } from '../../app/services/accounts/audit.ts';
import { changePassword, signIn, signOut, stayAwake, whoAmI } from '../../app/services/accounts/sessions.ts';
import { listMembers, setCaseDetails, setLegalHold, setMember } from '../../app/services/cases/cases.ts';
import { erase, planErasure } from '../../app/services/erasure/erase.ts';
import { listHoldings } from '../../app/services/erasure/targets.ts';
import { backUp } from '../../app/services/handover/backup.ts';
import { planRestore, restore } from '../../app/services/handover/restore.ts';
import { exportValidation } from '../../app/services/models/export-validation.ts';
import { listPromotions, objectionTo, promote, reembed, rollBack } from '../../app/services/models/promotion.ts';
import { listValidations, runValidation } from '../../app/services/models/validate.ts';
import { addPairs } from '../../app/services/training/pairs/add.ts';
import { labelPair, pairsToLabel, summarisePairs } from '../../app/services/training/pairs/labelling.ts';
import {
  createRetraining,
  expectedTimes,
  listRetrainings,
  stopRetraining,
} from '../../app/services/training/retraining/jobs.ts';
import { runRetraining } from '../../app/services/training/retraining/run.ts';
import { forAdmin, pathOf, sealingOf, type Desk } from './desk.ts';

export function adminHandlers(desk: Desk) {
  const { run, underWay } = desk;
  return {
    whoAmI: () => run(whoAmI),
    signIn: ({ name, password }) => run(signIn, name, password),
    stayAwake: () => run(stayAwake),
    signOut: () => run(signOut),
    changePassword: ({ old, password }) => run(changePassword, old, password),
    listAccounts: () => run(listAccounts),
    addAccount: (account) => run(addAccount, account),
    changeAccount: (changes) => run(changeAccount, changes),
    setPolicy: (changes) => run(setPolicy, changes),

    setCaseDetails: ({ caseId, ...details }) => run(setCaseDetails, caseId, details),
    listMembers: ({ caseId }) => run(listMembers, caseId),
    setMember: ({ caseId, name, member }) => run(setMember, caseId, name, member),
    setLegalHold: ({ caseId, held }) => run(setLegalHold, caseId, held),
    listHoldings: ({ wanted, text }) => run(listHoldings, wanted, text),
    planErasure: ({ target }) => run(planErasure, target),
    erase: ({ target }) => run(erase, target),

    countAudit: () => run(countAudit),
    listAudit: ({ log, ...page }) => run(listAudit, page, log),
    verifyAudit: ({ head }) => run(verifyAudit, head),
    exportAudit: ({ selection, log }) => run(exportAudit, pathOf(desk, selection), log),
    backUp: (input) => run(backUp, sealingOf(desk, input)),
    planRestore: (input) => run(planRestore, sealingOf({ ...desk, take: desk.peek }, input)),
    restore: (input) => run(restore, sealingOf(desk, input), input.agreed),

    addPairs({ selection }) {
      underWay.shareOfPairs = 0;
      return run(addPairs, pathOf(desk, selection), (done, total) => void (underWay.shareOfPairs = done / total));
    },
    pairsProgress: () => forAdmin(desk, underWay.shareOfPairs),
    summarisePairs: () => run(summarisePairs),
    pairsToLabel: ({ queue }) => run(pairsToLabel, queue),
    labelPair: (pair) => run(labelPair, pair),

    expectedTimes: () => run(expectedTimes),
    createRetraining: ({ preset }) => run(createRetraining, preset),
    runRetraining: ({ retrainingId }) => run(runRetraining, retrainingId),
    stopRetraining: ({ retrainingId, request }) => run(stopRetraining, retrainingId, request),
    listRetrainings: () => run(listRetrainings),

    objectionTo: ({ name }) => run(objectionTo, name),
    promote: ({ name, force }) => run(promote, name, force),
    rollBack: () => run(rollBack),
    listPromotions: () => run(listPromotions),
    reembed: ({ after }) => run(reembed, after),

    async validate({ selection }) {
      if (forAdmin(desk, underWay.validation)) throw new Error('A validation is under way. Wait for it, or cancel it.');
      const validation = (underWay.validation = { share: 0, stop: new AbortController() });
      try {
        return await run(runValidation, pathOf(desk, selection), (done, total) => {
          validation.stop.signal.throwIfAborted();
          validation.share = done / total || 0;
        });
      } finally {
        underWay.validation = undefined;
      }
    },
    validationProgress: () => forAdmin(desk, underWay.validation?.share ?? null),
    stopValidation: () =>
      forAdmin(desk, underWay.validation)?.stop.abort(new Error('The validation was cancelled. Nothing was stored.')),
    listValidations: () => run(listValidations),
    exportValidation: ({ validationId, selection }) => run(exportValidation, validationId, pathOf(desk, selection)),
  } satisfies Partial<Handlers>;
}
