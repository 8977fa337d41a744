import { NavLink } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { count } from '../../app/contract/index.ts';
import { useMay } from '../accounts/session.ts';
import { Empty } from '../shared/Empty.tsx';
import { Heading } from '../shared/Heading.tsx';
import { ModalButton } from '../shared/ModalButton.tsx';
import { NameForm } from '../shared/NameForm.tsx';
import { act, query } from '../shared/api.ts';
import { RosterView } from './RosterView.tsx';

/** The workspace's standing rosters, which belong to no case. */
export function RostersView() {
  const { data: rosters } = useQuery(query('listRosters', {}));
  const [chosen, choose] = useState<number>();
  const admin = useMay('administer');
  if (!rosters) return null;
  const roster = rosters.find(({ id }) => id === chosen) ?? rosters[0];
  return (
    <div className="columns">
      <nav aria-label="Standing rosters" className="side" style={{ width: 232, background: 'var(--panel)' }}>
        {admin && (
          <ModalButton label="New standing roster" fullWidth>
            {(close) => (
              <NameForm
                label="Name of the roster"
                action="Create"
                onSubmit={async (name) => (choose((await act('createRoster', { name })).id), close())}
              />
            )}
          </ModalButton>
        )}
        <Heading>Standing rosters</Heading>
        {rosters.map(({ id, name, latest, draft }) => (
          <NavLink
            key={id}
            component="button"
            p={6}
            noWrap
            label={name}
            description={draft ? 'A sheet waits' : count(latest?.entries ?? 0, 'entry', 'entries')}
            active={id === roster?.id}
            onClick={() => choose(id)}
          />
        ))}
      </nav>
      <main className="column">
        {roster ? (
          <RosterView key={roster.id} roster={roster} />
        ) : (
          <Empty
            title="No standing roster yet"
            hint={`A standing roster, such as the custody photos, is kept current by somebody and searched from any case. ${admin ? 'Create one on the left.' : 'An admin says who keeps one and who may search it.'}`}
          />
        )}
      </main>
    </div>
  );
}
