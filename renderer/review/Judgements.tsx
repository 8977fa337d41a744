import { Stack, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { findingsText, judgementText, stampText, type Candidate } from '../../app/contract/index.ts';
import { useMay } from '../accounts/session.ts';
import { Form } from '../shared/Form.tsx';
import { act, query } from '../shared/api.ts';

export function Judgements({ searchId, candidate: { face, standing } }: { searchId: number; candidate: Candidate }) {
  const { data: judgements = [] } = useQuery(query('listJudgements', { searchId, faceId: face.id }));
  const next = useMay('judge')
    ? 'Choose Judge, above.'
    : 'An analyst can, once you have added them under “Details and members”.';
  return (
    <Stack gap="sm" maw={720}>
      {judgements.length === 0 && <Text size="sm">Nobody has judged this candidate. {next}</Text>}
      {judgements.map((judgement) => (
        <div key={judgement.id}>
          <Text size="sm" fw={judgement.superseded ? 400 : 600}>
            {judgementText(judgement)}
          </Text>
          <Text size="xs" c="dimmed">
            {stampText(judgement.createdAt)}. {findingsText(judgement)}
          </Text>
          <Text size="sm" className="path" style={{ whiteSpace: 'pre-wrap' }}>
            {judgement.notes}
          </Text>
        </div>
      ))}
      {standing?.awaits && (
        <Text size="sm">
          It waits for a {standing.awaits} opinion, from an analyst of this case who has not seen the list.
        </Text>
      )}
      {standing?.peerReviewed && (
        <Form
          action="Offer this pair for training"
          onSubmit={() =>
            act('offerPair', { searchId, faceId: face.id }).then(() => 'Offered. An admin decides whether it is used.')
          }
        />
      )}
    </Stack>
  );
}
