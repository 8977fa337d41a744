import { Checkbox, Group, Stack, Table, Text, TextInput, Title } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { ACCOUNT_ROLES, type Account, type AccountRole } from '../../app/contract/index.ts';
import { Form } from '../shared/Form.tsx';
import { ModalButton } from '../shared/ModalButton.tsx';
import { NewSecret, newSecret } from '../shared/Secret.tsx';
import { act, query } from '../shared/api.ts';

const ROLE_TEXTS: Record<AccountRole, string> = {
  investigator: 'Investigator: makes cases, imports and searches',
  analyst: 'Analyst: reviews candidates',
  admin: 'Admin: accounts, erasure, the audit log and models',
};

function rowOf({ name, roles, disabled }: Account) {
  const toggled = (role: AccountRole): AccountRole[] =>
    ACCOUNT_ROLES.filter((each) => roles.includes(each) !== (each === role));
  return [
    name,
    ...ACCOUNT_ROLES.map((role) => (
      <Checkbox
        key={role}
        aria-label={`${name} is an ${role}`}
        checked={roles.includes(role)}
        onChange={() => void act('changeAccount', { name, roles: toggled(role), seen: { roles } })}
      />
    )),
    <Checkbox
      key="disabled"
      aria-label={`${name} is disabled`}
      checked={disabled}
      onChange={() => void act('changeAccount', { name, disabled: !disabled })}
    />,
    <ModalButton key="password" label="Reset password" title={`Reset the password of ${name}`} size="compact-xs">
      {(close) => (
        <Form
          action="Reset"
          onSubmit={async (fields) => act('changeAccount', { name, password: newSecret(fields) }).then(close)}
        >
          <NewSecret label="New password" />
        </Form>
      )}
    </ModalButton>,
  ];
}

export function Accounts() {
  const { data: accounts } = useQuery(query('listAccounts', {}));
  if (!accounts) return null;
  const first = accounts.length === 0;
  return (
    <Stack maw={760}>
      <Title order={1} size="h4">
        Accounts
      </Title>
      {first ? (
        <Text size="sm">
          There are none, so Likeness acts for whoever is signed in to this computer. Make your own first: it will be an
          admin and a member of every case. From then on everybody signs in.
        </Text>
      ) : (
        <Table
          data={{
            head: ['Name', 'Investigator', 'Analyst', 'Admin', 'Disabled', 'Password'],
            body: accounts.map(rowOf),
          }}
        />
      )}
      <Group>
        <ModalButton label="Add an account">
          {(close) => (
            <Form
              action="Add"
              onSubmit={async (fields) =>
                act('addAccount', {
                  name: fields.text('name'),
                  roles: ACCOUNT_ROLES.filter(fields.ticked),
                  password: newSecret(fields),
                }).then(close)
              }
            >
              <TextInput name="name" label="Name" data-autofocus />
              {ACCOUNT_ROLES.map((role) => (
                <Checkbox key={role} name={role} label={ROLE_TEXTS[role]} defaultChecked={first} />
              ))}
              <NewSecret label="Password" />
            </Form>
          )}
        </ModalButton>
      </Group>
    </Stack>
  );
}
