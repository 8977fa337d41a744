import { Alert, Group, SegmentedControl, Table, Text } from '@mantine/core';
import { useState } from 'react';
import {
  comparisonTable,
  KINDS,
  TAR_TEXT,
  TESTED_AS,
  verdictText,
  type Kind,
  type Retraining,
  type RetrainingOutcome,
} from '../../app/contract/index.ts';
import { Promote } from '../models/Promote.tsx';
import { Heatmap, weightScale } from '../review/Heatmap.tsx';
import { Chart } from '../shared/Chart.tsx';

export function Result({ job, outcome }: { job: Retraining; outcome: RetrainingOutcome }) {
  const [kind, setKind] = useState<Kind>('clear');
  const [head, ...body] = comparisonTable(outcome);
  const { before, after } = outcome.kinds[kind];
  const map = { faceId: outcome.face, scale: weightScale(Object.values(outcome.weights).flat()), opacity: 0.65 };
  return (
    <>
      <Alert role="status" color={outcome.verdict === 'better' ? 'blue' : 'orange'} p="xs">
        {verdictText(outcome, job.base)}
      </Alert>
      <Promote name={job.model} said={outcome.verdict !== 'better'} />
      <Table verticalSpacing={4} data={{ head, body }} />
      <Text size="xs" c="dimmed">
        {TAR_TEXT}
      </Text>
      <Group wrap="nowrap" align="start">
        <div className="column">
          <Chart
            plot={{
              title: 'ROC on held-out people',
              axes: ['False accept rate', 'True accept rate'],
              logarithmic: true,
              shares: true,
              lines: { Before: before.roc, After: after.roc },
            }}
          />
          <SegmentedControl
            size="xs"
            value={kind}
            onChange={setKind}
            data={KINDS.map((value) => ({ value, label: TESTED_AS[value] }))}
          />
        </div>
        <Group w={420} flex="none" grow wrap="nowrap" align="start">
          <Heatmap label="Where the spot tower looked before" cells={outcome.weights.before} {...map} />
          <Heatmap label="Where it looks now" cells={outcome.weights.after} {...map} />
        </Group>
      </Group>
    </>
  );
}
