import { Button, Group, NativeSelect, Text, Title } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { baseName, OUTCOME_TEXTS, type Review, type ReviewItem, type Search } from '../../app/contract/index.ts';
import { Empty } from '../shared/Empty.tsx';
import { ModalButton } from '../shared/ModalButton.tsx';
import { act, isGone, query } from '../shared/api.ts';
import { SealedFile } from '../shared/files.tsx';
import { REPEATABLE } from '../shared/gestures.ts';
import { useKey } from '../shared/keys.ts';
import { show } from '../shared/state.ts';
import { Comparison } from './Comparison.tsx';
import { Corrections } from './Corrections.tsx';
import { Badges, Change, Figures } from './Figures.tsx';
import { Heatmaps } from './Heatmaps.tsx';
import { JudgementForm } from './JudgementForm.tsx';
import { pairOf } from './SideBySide.tsx';

export async function startReview(searchId: number): Promise<void> {
  show({ kind: 'review', searchId: await act('openReview', { searchId }) });
}

function Revealed({
  search,
  item: { judgement, revealed },
  blind,
}: {
  search: Search;
  item: ReviewItem;
  blind: boolean;
}) {
  const hidden = search.package
    ? 'This package holds no scores.'
    : `Score, rank and heatmaps stay hidden until ${blind ? 'you have judged every face' : 'your judgement is saved'}.`;
  return (
    <Group className="bar" role="status" h={56} gap="sm" wrap="nowrap">
      {judgement && (
        <Text size="sm" fw={600} flex="none">
          Saved: {OUTCOME_TEXTS[judgement.outcome]}.
        </Text>
      )}
      {revealed ? (
        <>
          <Text size="sm" flex="none">
            Rank {revealed.rank}
          </Text>
          <Figures candidate={revealed} search={search} />
          <Badges candidate={revealed} />
          <Change candidate={revealed} />
        </>
      ) : (
        <Text size="sm" c="dimmed">
          {hidden}
        </Text>
      )}
    </Group>
  );
}

function Items({ search, review: { items, blind } }: { search: Search; review: Review }) {
  const [index, setIndex] = useState(() =>
    Math.max(
      0,
      items.findIndex(({ judgement }) => !judgement),
    ),
  );
  const [probe, setProbe] = useState(search.probe);
  const [mapsOf, setMapsOf] = useState<number>();
  const item = items[Math.min(index, items.length - 1)]!;
  const { face, judgement, revealed } = item;
  const { id: searchId } = search;
  const left = items.filter((each) => !each.judgement).length;
  const pair = pairOf({ ...search, probe }, face);
  const move = (by: number): void => setIndex(Math.max(0, Math.min(items.length - 1, index + by)));
  const toggleMaps = (): void => setMapsOf(mapsOf === face.id ? undefined : face.id);
  const waiting = items.flatMap((each, i) => (each.judgement || i === index ? [] : i));
  const nextToJudge = (): void => setIndex(waiting.find((i) => i > index) ?? waiting[0] ?? index);
  const leave = (): void => show({ kind: 'search', searchId });
  useKey('nextToJudge', nextToJudge);
  useKey('back', leave);
  useKey('next', () => move(1));
  useKey('previous', () => move(-1));
  useKey('heatmaps', toggleMaps);

  return (
    <>
      <Group className="bar" gap="xs" wrap="nowrap">
        <Button variant="default" size="xs" onClick={leave}>
          Leave the review
        </Button>
        <Title order={1} size="h4">
          {blind ? 'Blind review' : 'Review'}: face {index + 1} of {items.length}
        </Title>
        <Text size="sm" c="dimmed" flex={1} truncate>
          {left > 0 ? `${left} to judge, in shuffled order. The person may be none of them.` : 'All are judged.'}
        </Text>
        {search.probes.length > 1 && (
          <NativeSelect
            size="xs"
            aria-label="ID photo"
            value={probe.id}
            data={search.probes.map(({ id, file }) => ({ value: String(id), label: baseName(file) }))}
            onChange={(event) => setProbe(search.probes[event.currentTarget.selectedIndex]!)}
          />
        )}
        {left > 0 && judgement && (
          <Button size="xs" onClick={nextToJudge}>
            Next to judge (U)
          </Button>
        )}
        {left === 0 && search.package && (
          <ModalButton label="Send the review back" variant="filled">
            <SealedFile
              hint="Your judgements, for whoever sent the package to open."
              action="Save the review…"
              dialog="review"
              use={(sealed) => act('exportReview', { searchId, ...sealed })}
            />
          </ModalButton>
        )}
        {left === 0 && !search.package && (
          <Button variant="default" size="xs" onClick={() => void startReview(searchId)}>
            Review more
          </Button>
        )}
        <Button variant="default" size="xs" disabled={!revealed} onClick={toggleMaps}>
          Heatmaps
        </Button>
        <Button variant="default" size="xs" disabled={index === 0} {...REPEATABLE} onClick={() => move(-1)}>
          Previous
        </Button>
        <Button
          variant="default"
          size="xs"
          disabled={index === items.length - 1}
          {...REPEATABLE}
          onClick={() => move(1)}
        >
          Next
        </Button>
      </Group>
      <Revealed {...{ search, item, blind }} />
      <div key={face.id} className="columns">
        {revealed && mapsOf === face.id ? (
          <div className="scroll" tabIndex={0} style={{ padding: 'var(--mantine-spacing-sm)' }}>
            <Heatmaps searchId={searchId} candidate={revealed} pair={pair} />
          </div>
        ) : (
          <Comparison
            {...{ searchId, pair }}
            faceId={face.id}
            tools={{
              [search.role]: !search.package && <Corrections search={search} candidate={face} of={search.role} />,
            }}
          />
        )}
        <JudgementForm searchId={searchId} faceId={face.id} initial={judgement} />
      </div>
    </>
  );
}

export function ReviewView({ searchId }: { searchId: number }) {
  const { data: search, error } = useQuery(query('getSearch', { searchId }));
  const { data: review } = useQuery({ ...query('getReview', { searchId }), gcTime: 0 });
  if (isGone(error)) return <Empty title="Nothing to review" hint="An admin has erased this search." />;
  if (!search || !review) return null;
  if (review.items[0]) return <Items key={review.items[0].face.id} search={search} review={review} />;
  return (
    <Empty title="Nothing to review" hint="You have judged every face of this search, or it has none.">
      <Button variant="default" onClick={() => show({ kind: 'search', searchId })}>
        Back to the search
      </Button>
    </Empty>
  );
}
