import { Text, TextInput } from '@mantine/core';
import { Form } from '../shared/Form.tsx';
import { Lines } from '../shared/Lines.tsx';
import { Sheet } from '../shared/Sheet.tsx';
import { call, refresh } from '../shared/api.ts';
import { useServer } from '../shared/place.ts';
import { useNotice } from '../shared/state.ts';

export function SignIn() {
  const { lines } = useNotice();
  const server = useServer();
  return (
    <Sheet title="Sign in to Likeness">
      {server && (
        <Text size="sm" c="dimmed" className="path">
          On your unit’s server, {server.url}
        </Text>
      )}
      {lines && <Lines lines={lines} />}
      <Form
        action="Sign in"
        onSubmit={({ text }) =>
          call('signIn', { name: text('name'), password: text('password') }).then(
            () => (useNotice.setState({}, true), refresh()),
          )
        }
      >
        <TextInput name="name" label="Account" autoFocus />
        <TextInput name="password" type="password" label="Password" />
      </Form>
      <Text size="xs" c="dimmed">
        An admin can reset your password. An admin’s own is reset with “likeness accounts recover”.
      </Text>
    </Sheet>
  );
}
