import { Button, Text, TextInput } from '@mantine/core';
import { Form } from '../shared/Form.tsx';
import { ModalButton } from '../shared/ModalButton.tsx';
import { NewSecret, newSecret } from '../shared/Secret.tsx';
import { call, query, queryClient } from '../shared/api.ts';
import { useKey } from '../shared/keys.ts';
import { useSession } from './session.ts';

async function signOut(): Promise<void> {
  await call('signOut', {});
  await queryClient.fetchQuery(query('whoAmI', {}));
}

export function OwnAccount() {
  const actor = useSession()?.actor;
  useKey('lock', () => actor?.id && signOut());
  if (!actor?.id) return null;
  return (
    <>
      <ModalButton label={actor.name} title="Your account" size="compact-sm" maw={160}>
        <Text size="sm" mb="xs">
          Your roles: {actor.roles.join(', ')}.
        </Text>
        <Form
          action="Change password"
          onSubmit={async (fields) =>
            call('changePassword', { old: fields.text('old'), password: newSecret(fields) }).then(() => 'Changed.')
          }
        >
          <TextInput name="old" type="password" label="Present password" />
          <NewSecret label="New password" />
        </Form>
      </ModalButton>
      <Button variant="default" size="compact-sm" onClick={() => void signOut()}>
        Sign out
      </Button>
    </>
  );
}
