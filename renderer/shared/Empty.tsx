import { Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';

/** An empty view that says what to do next. */
export function Empty({ title, hint, children }: { title: string; hint: string; children?: ReactNode }) {
  return (
    <Stack flex={1} align="center" justify="center" gap="xs" p="md" ta="center">
      <Text size="lg" fw={600}>
        {title}
      </Text>
      <Text size="sm" c="dimmed" maw={380}>
        {hint}
      </Text>
      {children}
    </Stack>
  );
}
