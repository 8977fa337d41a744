import { Text } from '@mantine/core';
import type { ReactNode } from 'react';

/** Of a part of a side panel. */
export function Heading({ children }: { children: ReactNode }) {
  return (
    <Text component="h2" size="xs" fw={700} c="dimmed" mt="md" mb={4}>
      {children}
    </Text>
  );
}
