import { Alert, Button, Group, Stack, type ButtonProps } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';

/** A form's fields, by their names. */
export interface Fields {
  text: (name: string) => string;
  ticked: (name: string) => boolean;
}

interface Props {
  action: string;
  color?: ButtonProps['color'];
  /** Text that it gives is shown as what came of it. */
  onSubmit: (fields: Fields) => Promise<unknown>;
  children?: ReactNode;
}

export function Form({ action, color, onSubmit, children }: Props) {
  const { mutate, data, error, isPending } = useMutation({
    mutationFn(form: FormData) {
      const text = (name: string): string => form.getAll(name).find((value) => typeof value === 'string') ?? '';
      return onSubmit({ text, ticked: (name) => form.has(name) });
    },
  });
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        mutate(new FormData(event.currentTarget));
      }}
    >
      <Stack gap="xs">
        {children}
        {error && (
          <Alert color="red" p="xs">
            {error.message}
          </Alert>
        )}
        {typeof data === 'string' && (
          <Alert p="xs" className="path">
            {data}
          </Alert>
        )}
        <Group>
          <Button type="submit" size="xs" color={color} loading={isPending}>
            {action}
          </Button>
        </Group>
      </Stack>
    </form>
  );
}
