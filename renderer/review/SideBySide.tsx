import { Text, Title } from '@mantine/core';
import {
  conditionText,
  fullName,
  handlingText,
  joined,
  placeText,
  provenanceText,
  statedTimeText,
  timesOf,
  timeSourceText,
  timeText,
  type CaseFace,
  type Role,
  type Search,
} from '../../app/contract/index.ts';
import { FaceBox, Original, Picture } from '../shared/pictures.tsx';
import { ROLE_WORDS } from '../shared/roles.ts';

/** On footage, a spot takes the ID photo's side.*/
export type Pair = Record<Role, CaseFace> & { onFootage?: boolean };

export function pairOf({ role, probe, onFootage }: Search, face: CaseFace): Pair {
  return role === 'spot' ? { id: probe, spot: face, onFootage } : { id: face, spot: probe, onFootage };
}

/** What one side of a pair is called, and the picture that it is in. */
export function sideWords({ onFootage }: Pair, role: Role): Record<'face' | 'Face' | 'picture', string> {
  if (role === 'spot') return { ...ROLE_WORDS.spot, picture: 'still' };
  return onFootage
    ? { face: 'sighting searched with', Face: 'Searched with', picture: 'still searched with' }
    : { ...ROLE_WORDS.id, picture: 'ID photo' };
}

const HEIGHT = 'min(40vh, 34vw)';

function Side({ of: role, pair }: { of: Role; pair: Pair }) {
  const face = pair[role];
  const { Face, picture } = sideWords(pair, role);
  return (
    <section aria-label={Face} className="column" style={{ gap: 6 }}>
      <Title order={2} size="h6">
        {Face}{' '}
        <Text span size="xs" c="dimmed">
          {conditionText(face.condition)}
        </Text>
      </Title>
      <div style={{ display: 'grid', justifyItems: role === 'id' ? 'end' : 'start', background: 'var(--surround)' }}>
        <Picture face={face} view="portrait" size={HEIGHT} alt={`The face in the ${picture}`} />
      </div>
      <Original face={face} height="28vh">
        <FaceBox face={face} />
      </Original>
      <Text size="xs" className="path">
        {face.origins.length === 0 && face.file}
        {face.origins.map((origin, i) => (
          <Text key={i} span inherit display="block">
            {joined([fullName(origin), provenanceText(origin)])}
          </Text>
        ))}
        {joined([placeText(face), timeText(timesOf(face)), statedTimeText(face), handlingText(face)])}{' '}
        {timeSourceText(face)}
        <Text span inherit c="dimmed" display="block">
          {face.image.width}×{face.image.height} px. SHA-256 {face.sha256}
        </Text>
      </Text>
    </section>
  );
}

export function SideBySide({ pair }: { pair: Pair }) {
  return (
    <div className="columns" style={{ gap: 8 }}>
      <Side of="id" pair={pair} />
      <Side of="spot" pair={pair} />
    </div>
  );
}
