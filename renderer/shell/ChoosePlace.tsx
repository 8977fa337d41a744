// The first start: on this computer, or as a seat of a unit's server.
import { Alert, Button, Code, Divider, Group, Text, TextInput, Title } from '@mantine/core';
import { useHotkeys } from '@mantine/hooks';
import { useState } from 'react';
import { isUnderWay, unwrap, type Place, type ServerAddress, type Whereabouts } from '../../app/contract/index.ts';
import { useActivity } from '../jobs/activity.ts';
import { Form } from '../shared/Form.tsx';
import { Sheet } from '../shared/Sheet.tsx';
import { useWhereabouts } from '../shared/place.ts';
import { useDrafts } from '../shared/state.ts';

function moveTo(place: Place): Promise<void> {
  return unwrap(window.likeness.moveTo(place));
}

export async function leavePlace(): Promise<void> {
  if (Object.values(useDrafts.getState()).some(Boolean))
    throw new Error('A judgement has been begun and not saved. Save it first, or close the window to give it up.');
  if (useActivity.getState().jobs?.some((job) => job.here && isUnderWay(job)))
    throw new Error('Work is under way. Wait for it to end, or stop it.');
  await unwrap(window.likeness.leavePlace());
}

/** For a screen that has nothing else to offer. */
export function LeavePlace() {
  return (
    useWhereabouts().data?.isFixed === false && (
      <Button variant="default" onClick={() => void leavePlace()}>
        Choose where to work…
      </Button>
    )
  );
}

function Fingerprint({
  server,
  last,
  onBack,
}: {
  server: ServerAddress;
  last: ServerAddress | null;
  onBack: () => void;
}) {
  return (
    <Sheet title="Is this your unit’s server?">
      <Text className="path">{server.url} has this fingerprint. Compare it with the one that your admin gave you.</Text>
      <Code block fz="md" role="img" aria-label={`Fingerprint ${server.fingerprint}`}>
        {server.fingerprint.slice(0, 48)}
        {'\n'}
        {server.fingerprint.slice(48)}
      </Code>
      {last?.url === server.url && (
        <Alert color="red">
          It had another one before. Unless your admin has changed its certificate, somebody is posing as it: do not
          connect.
        </Alert>
      )}
      <Text size="sm" c="dimmed">
        This window remembers it, and refuses a server that shows another.
      </Text>
      <Group>
        <Button autoFocus variant="default" onClick={onBack}>
          Back
        </Button>
        <Button onClick={() => void moveTo(server)}>It is the same: connect</Button>
      </Group>
    </Sheet>
  );
}

export function ChoosePlace({ left, lastServer }: Whereabouts) {
  useHotkeys([['Escape', () => void (left && moveTo(left))]], []);
  const [asked, setAsked] = useState<{ server: ServerAddress; isShown: boolean }>();
  if (asked?.isShown)
    return (
      <Fingerprint server={asked.server} last={lastServer} onBack={() => setAsked({ ...asked, isShown: false })} />
    );

  async function ask(typed: string): Promise<void> {
    const server = await unwrap(window.likeness.askServer(typed));
    const isKnown = server.url === lastServer?.url && server.fingerprint === lastServer.fingerprint;
    if (isKnown) await moveTo(server);
    else setAsked({ server, isShown: true });
  }
  return (
    <Sheet title="Where do you work?">
      {left && (
        <>
          <Group>
            <Button autoFocus variant="default" onClick={() => void moveTo(left)}>
              Stay {left === 'here' ? 'on this computer' : `with ${left.url}`} (Esc)
            </Button>
          </Group>
          <Divider />
        </>
      )}
      <Text size="sm">Alone, you need no server and no set-up. Your cases stay on this computer.</Text>
      <Group>
        <Button autoFocus={!left} onClick={() => void moveTo('here')}>
          On this computer
        </Button>
      </Group>
      <Divider />
      <Title order={2} size="h4">
        Connect to your unit’s server
      </Title>
      <Text size="sm">You share its cases with your colleagues. Nothing of them is kept on this computer.</Text>
      <Form action="Connect" onSubmit={({ text }) => ask(text('address'))}>
        <TextInput
          name="address"
          label="Address"
          description="Your admin has it."
          placeholder="https://likeness.example:8620"
          defaultValue={(asked?.server ?? lastServer)?.url}
        />
      </Form>
    </Sheet>
  );
}
