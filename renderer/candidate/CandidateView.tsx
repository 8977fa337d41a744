import { Button, Group, SegmentedControl, Text, Title } from '@mantine/core';
import { useState } from 'react';
import type { Candidate, Search } from '../../app/contract/index.ts';
import { Figures, StandsOut } from '../search/CandidateList.tsx';
import type { Cursor } from '../search/use-cursor.ts';
import { useKey } from '../shared/keys.ts';
import { Heatmaps } from './Heatmaps.tsx';
import { SideBySide } from './SideBySide.tsx';

const TABS = ['Images', 'Heatmaps'] as const;

export function CandidateView({ search, candidate, cursor }: { search: Search; candidate: Candidate; cursor: Cursor }) {
  const [tab, setTab] = useState<(typeof TABS)[number]>('Images');
  useKey('heatmaps', () => setTab(tab === 'Images' ? 'Heatmaps' : 'Images'));
  const pair =
    search.role === 'spot' ? { id: search.probe, spot: candidate.face } : { id: candidate.face, spot: search.probe };

  return (
    <div className="column">
      <div className="bar">
        <Group gap="xs" wrap="nowrap">
          <Button variant="default" size="xs" onClick={cursor.close}>
            Back to the list
          </Button>
          <Title order={1} size="h4">
            Candidate {candidate.rank} of {search.faces.toLocaleString('en')}
          </Title>
          <StandsOut candidate={candidate} />
          <Text flex={1} size="sm" c="dimmed" truncate>
            {candidate.falseMatchRate !== null &&
              !candidate.standsOut &&
              !candidate.unsuitable &&
              'Does not stand out from chance'}
          </Text>
          <Button variant="default" size="xs" disabled={cursor.index === 0} onClick={() => cursor.move(-1)}>
            Previous
          </Button>
          <Button
            variant="default"
            size="xs"
            disabled={cursor.index === cursor.length - 1}
            onClick={() => cursor.move(1)}
          >
            Next
          </Button>
        </Group>
        <Group justify="space-between" mt="xs">
          <Figures candidate={candidate} search={search} />
          <SegmentedControl size="xs" data={[...TABS]} value={tab} onChange={setTab} />
        </Group>
      </div>
      <div className="scroll" tabIndex={0} style={{ padding: 'var(--mantine-spacing-sm)' }}>
        {tab === 'Images' ? (
          <SideBySide pair={pair} />
        ) : (
          <Heatmaps searchId={search.id} candidate={candidate} pair={pair} />
        )}
      </div>
    </div>
  );
}
