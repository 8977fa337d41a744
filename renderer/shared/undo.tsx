import { Button, Group } from '@mantine/core';
import { notifications } from '@mantine/notifications';

/** Says what was done, with the way back. */
export function offerUndo(done: string, label: string, undo: () => Promise<unknown>): void {
  const id = notifications.show({
    autoClose: 12_000,
    closeButtonProps: { 'aria-label': 'Close' },
    message: (
      <Group gap="xs" justify="space-between">
        {done}
        <Button
          size="compact-xs"
          variant="default"
          onClick={() => {
            notifications.hide(id);
            void undo();
          }}
        >
          {label}
        </Button>
      </Group>
    ),
  });
}
