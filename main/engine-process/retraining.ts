import { labelPair, pairsToLabel, summarisePairs } from '../../app/services/pairs/review.ts';
import { addPairs } from '../../app/services/pairs/intake.ts';
import { listPromotions, objectionTo, promote, reembed, rollBack } from '../../app/services/models/promotion.ts';
import {
  createRetraining,
  expectedTimes,
  listRetrainings,
  stopRetraining,
} from '../../app/services/retraining/jobs.ts';
import { runRetraining } from '../../app/services/retraining/run.ts';
import type { Workbench } from '../../app/services/workbench.ts';
import type { Handlers } from '../../app/contract/calls.ts';

/** @param pathOf the file or folder that the user picked */
export function retrainingHandlers({ run }: Workbench, pathOf: (selection: string) => string) {
  let shareAdded = 0;
  return {
    addPairs({ selection }) {
      shareAdded = 0;
      return run(addPairs, pathOf(selection), (done, total) => void (shareAdded = done / total));
    },
    pairsProgress: () => shareAdded,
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
  } satisfies Partial<Handlers>;
}
