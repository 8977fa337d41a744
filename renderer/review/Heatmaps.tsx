import { Alert, Group, Loader, NumberInput, Slider, Stack, Text, Title } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { interpolateRdBu } from 'd3-scale-chromatic';
import { useState } from 'react';
import { scoreText, type Candidate, type Explanation } from '../../app/contract/index.ts';
import { query } from '../shared/api.ts';
import { Heatmap, weightScale } from './Heatmap.tsx';
import type { Pair } from './SideBySide.tsx';

interface Part {
  explanation: Explanation;
  pair: Pair;
  opacity: number;
}

function signed(value: number): string {
  return `${value < 0 ? '−' : '+'}${scoreText(Math.abs(value))}`;
}

function ContributionMap({ explanation, pair, opacity, score }: Part & { score: number }) {
  const { cells, bias } = explanation.contributions;
  const reach = Math.max(...cells.map(Math.abs));
  const scale = { low: -reach, high: reach, colour: (at: number) => interpolateRdBu(1 - at), format: signed };
  return (
    <Stack gap={6} flex={1} miw={0}>
      <Title order={2} size="h6">
        What made this score
      </Title>
      <Heatmap label="Contributions of this spot" faceId={pair.spot.id} {...{ cells, scale, opacity }} />
      <Text size="sm">
        Cells {signed(cells.reduce((sum, cell) => sum + cell))}, bias {signed(bias)}, score {scoreText(score)}
        {pair.spot.track && '. The map is of the track’s best frame alone, so it need not add up to the score.'}
      </Text>
      <Text size="xs" c="dimmed">
        For this pair only. Red cells raised the score and blue ones lowered it. Each cell also sees much of the face
        around it.
      </Text>
    </Stack>
  );
}

const SOURCES = {
  pooling: 'Pooling weights',
  dense: 'Dense-layer weights',
  'weighted-dense': 'Learnt × dense-layer weights',
};

function WeightMaps({ explanation: { weights }, pair, opacity }: Part) {
  const [channel, setChannel] = useState<number | string>('');
  const cellsOf = ({ channels, average }: Explanation['weights']['id']) => channels[Number(channel) - 1] ?? average;
  const id = cellsOf(weights.id);
  const spot = cellsOf(weights.spot);
  const scale = weightScale([...id, ...spot]);
  return (
    <Stack gap={6} flex={2} miw={0}>
      <Title order={2} size="h6">
        Where the model looks
      </Title>
      <Group grow wrap="nowrap" align="start">
        <Heatmap
          label={`${SOURCES[weights.id.source]} of the ID tower`}
          faceId={pair.id.id}
          cells={id}
          {...{ scale, opacity }}
        />
        <Heatmap
          label={`${SOURCES[weights.spot.source]} of the spot tower`}
          faceId={pair.spot.id}
          cells={spot}
          {...{ scale, opacity }}
        />
      </Group>
      <Text size="xs" c="dimmed">
        The same for every photo, so they say nothing about this pair. Each map shows the cells’ shares of the weight,
        which sum to 1.
      </Text>
      <NumberInput
        size="xs"
        w={220}
        label="Channel"
        placeholder={`Average of all ${weights.spot.channels.length}`}
        min={1}
        max={weights.spot.channels.length}
        allowDecimal={false}
        value={channel}
        onChange={setChannel}
      />
    </Stack>
  );
}

export function Heatmaps({ searchId, candidate, pair }: { searchId: number; candidate: Candidate; pair: Pair }) {
  const { data: explanation, error } = useQuery(query('explainCandidate', { searchId, faceId: candidate.face.id }));
  const [opacity, setOpacity] = useState(0.65);
  if (error) return <Alert color="red">{error.message}</Alert>;
  if (!explanation) return <Loader aria-label="Working out the heatmaps" />;
  return (
    <>
      <Group align="start" wrap="nowrap" gap="xl">
        <ContributionMap score={candidate.score} {...{ explanation, pair, opacity }} />
        <WeightMaps {...{ explanation, pair, opacity }} />
      </Group>
      <Text size="xs" fw={600} mt="sm">
        Opacity
      </Text>
      <Slider
        w={220}
        size="sm"
        thumbLabel="Opacity"
        label={null}
        min={0}
        max={1}
        step={0.05}
        value={opacity}
        onChange={setOpacity}
      />
    </>
  );
}
