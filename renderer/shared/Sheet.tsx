import { Stack, Title } from '@mantine/core';
import type { ReactNode } from 'react';

/** A screen with one narrow column. */
export function Sheet({ title, children }: { title: string; children: ReactNode }) {
  return (
    <main className="scroll">
      <Stack maw={680} mx="auto" p="xl">
        <Title order={1} size="h2">
          {title}
        </Title>
        {children}
      </Stack>
    </main>
  );
}
