import { Button, Group, SegmentedControl, Text, Title } from '@mantine/core';
import { useState } from 'react';
import { joined, whenceText, type Candidate, type CaseFace, type Search } from '../../app/contract/index.ts';
import { useMay } from '../accounts/session.ts';
import { Comparison } from '../review/Comparison.tsx';
import { Corrections } from '../review/Corrections.tsx';
import { Badges, Change, Figures } from '../review/Figures.tsx';
import { Frames } from '../review/Frames.tsx';
import { Heatmaps } from '../review/Heatmaps.tsx';
import { JudgementForm } from '../review/JudgementForm.tsx';
import { Judgements } from '../review/Judgements.tsx';
import { pairOf, SideBySide } from '../review/SideBySide.tsx';
import { Video } from '../review/Video.tsx';
import { call, isGone } from '../shared/api.ts';
import { REPEATABLE } from '../shared/gestures.ts';
import { useKey } from '../shared/keys.ts';
import type { Cursor } from './use-cursor.ts';

const TABS = ['Compare', 'Video', 'Sources', 'Frames', 'Heatmaps', 'Judgements'] as const;

export function CandidateView({ search, candidate, cursor }: { search: Search; candidate: Candidate; cursor: Cursor }) {
  const [wanted, setTab] = useState<(typeof TABS)[number]>('Compare');
  const pair = pairOf(search, candidate.face);
  const searchId = search.id;
  const { track } = pair.spot;
  const tabs = TABS.filter((each) => each !== 'Video' || track);
  const tab = tabs.includes(wanted) ? wanted : 'Compare';
  const [judging, setJudging] = useState<number>();
  const analyst = useMay('judge');
  useKey('heatmaps', () => setTab(tab === 'Heatmaps' ? 'Compare' : 'Heatmaps'));
  useKey('video', () => setTab(tab === 'Video' ? 'Compare' : 'Video'));
  const { face } = candidate;
  const follow = async (faceId: number) => cursor.open(await call('getCandidate', { searchId, faceId }));
  /** A taken frame is a candidate of this search only if the video's faces are what it ranks. */
  async function compare({ id }: CaseFace): Promise<void> {
    const taken = await call('getCandidate', { searchId, faceId: id }).catch((error: unknown) =>
      isGone(error) ? undefined : Promise.reject(error),
    );
    if (!taken) return;
    cursor.open(taken);
    setTab('Compare');
  }

  return (
    <div className="column">
      <div className="bar">
        <Group gap="xs">
          <Button variant="default" size="xs" onClick={cursor.close}>
            Back to the list
          </Button>
          <Title order={1} size="h4">
            Candidate {candidate.rank} of {search.faces.toLocaleString('en')}
          </Title>
          <Badges candidate={candidate} />
          <Text flex={1} size="sm" c="dimmed" truncate>
            {candidate.falseMatchRate !== null &&
              !candidate.standsOut &&
              !candidate.unsuitable &&
              'Does not stand out from chance'}
          </Text>
          {analyst && (
            <Button variant="default" size="xs" onClick={() => setJudging(judging === face.id ? undefined : face.id)}>
              Judge
            </Button>
          )}
          <Button
            variant="default"
            size="xs"
            disabled={cursor.index === 0}
            {...REPEATABLE}
            onClick={() => cursor.move(-1)}
          >
            Previous
          </Button>
          <Button
            variant="default"
            size="xs"
            disabled={cursor.index >= cursor.length - 1}
            {...REPEATABLE}
            onClick={() => cursor.move(1)}
          >
            Next
          </Button>
        </Group>
        <Group justify="space-between" mt="xs">
          <Figures candidate={candidate} search={search} />
          <SegmentedControl size="xs" data={tabs} value={tab} onChange={setTab} />
        </Group>
        <Text size="xs" truncate>
          {joined([face.subject, whenceText(face)])}
        </Text>
        <Change candidate={candidate} />
      </div>
      <div className="columns">
        {tab === 'Compare' ? (
          <Comparison
            key={face.id}
            {...{ searchId, pair }}
            faceId={face.id}
            tools={{
              id: <Corrections search={search} candidate={face} of="id" onMarked={follow} />,
              spot: <Corrections search={search} candidate={face} of="spot" onMarked={follow} />,
            }}
          />
        ) : (
          <div className="scroll" tabIndex={0} style={{ padding: 'var(--mantine-spacing-sm)' }}>
            {tab === 'Video' && track && <Video face={pair.spot} track={track} watched={searchId} onTaken={compare} />}
            {tab === 'Sources' && <SideBySide pair={pair} />}
            {tab === 'Frames' && <Frames search={search} candidate={candidate} />}
            {tab === 'Heatmaps' && <Heatmaps {...{ searchId, candidate, pair }} />}
            {tab === 'Judgements' && <Judgements searchId={searchId} candidate={candidate} />}
          </div>
        )}
        {judging === face.id && (
          <JudgementForm searchId={searchId} faceId={face.id} onSaved={() => setJudging(undefined)} />
        )}
      </div>
    </div>
  );
}
