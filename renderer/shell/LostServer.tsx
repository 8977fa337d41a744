import { Alert } from '@mantine/core';
import { useActivity } from '../jobs/activity.ts';

export function LostServer() {
  const lost = useActivity((activity) => activity.lost);
  return (
    lost && (
      <Alert color="orange" radius={0} py={6} flex="none">
        <b>{lost}</b> This window keeps what you have not saved, and connects again by itself.
      </Alert>
    )
  );
}
