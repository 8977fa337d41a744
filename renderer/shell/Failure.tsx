// What the window does about a fault of its own.
import { Button, Group, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { ErrorBoundary, type FallbackProps } from 'react-error-boundary';
import { unwrap } from '../../app/contract/index.ts';
import { Sheet } from '../shared/Sheet.tsx';
import { queryClient, tell } from '../shared/api.ts';
import { openCase } from '../shared/state.ts';

export function logFailure(error: unknown): void {
  if (!(error instanceof Error)) return;
  void window.likeness.logFailure({ name: error.name, message: error.message, stack: error.stack ?? '' });
}

export async function saveDiagnostics(): Promise<void> {
  if (await unwrap(window.likeness.saveDiagnostics()))
    tell('The diagnostics are saved. They hold no name, path or picture.');
}

export function SaveDiagnostics() {
  return (
    <Button variant="default" onClick={() => void saveDiagnostics()}>
      Save diagnostics…
    </Button>
  );
}

function Fallback({ resetErrorBoundary }: FallbackProps) {
  return (
    <Sheet title="This screen could not be drawn">
      <Text role="alert">
        That is a fault in Likeness. All that was saved is kept, and work that was under way goes on. The diagnostics
        help to mend it.
      </Text>
      <Group>
        <Button autoFocus onClick={() => resetErrorBoundary()}>
          Back to the cases
        </Button>
        <SaveDiagnostics />
      </Group>
    </Sheet>
  );
}

function leaveScreen(): void {
  openCase(undefined);
  queryClient.removeQueries({ type: 'inactive' });
}

export function Boundary({ children }: { children: ReactNode }) {
  return (
    <ErrorBoundary FallbackComponent={Fallback} onError={logFailure} onReset={leaveScreen}>
      {children}
    </ErrorBoundary>
  );
}
