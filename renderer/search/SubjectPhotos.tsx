import { Checkbox, Text, TextInput } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { baseName, type Search, type Subject } from '../../app/contract/index.ts';
import { GallerySelect } from '../cases/GallerySelect.tsx';
import { useCase } from '../cases/current.ts';
import { NamesakeQuestion } from '../rosters/Namesakes.tsx';
import { Form, type Fields } from '../shared/Form.tsx';
import { PagedList } from '../shared/PagedList.tsx';
import { act, call, query } from '../shared/api.ts';
import { Picture } from '../shared/pictures.tsx';
import { useEdit } from '../shared/use-edit.ts';
import { startSearch } from './start.ts';

/** Names the person sought, and says which ID photos are theirs. */
export function SubjectPhotos({ search: { id: searchId, probe, probes, subject, galleryId } }: { search: Search }) {
  const { caseId, picked } = useCase();
  const { data: subjects } = useQuery({ ...query('listSubjects', { caseId }), gcTime: 0 });
  const [changes, setChanges] = useState(new Map<number, boolean>());
  const [namesakes, setNamesakes] = useState<Subject[]>();
  const own = subjects?.find(({ id }) => id === probe.subjectId)?.faceIds ?? [];
  // Ticks are changes to the photos as they now are, so only the name can be overtaken.
  const edit = useEdit({ name: subject ?? '' }, { name: subject }, async () => ({
    name: (await call('getSearch', { searchId })).subject,
  }));
  const isTheirs = (id: number): boolean => id === probe.id || (changes.get(id) ?? own.includes(id));

  /** Searches again if the subject's photos are no longer those of this search. */
  async function finish(faceId: number): Promise<string | void> {
    setChanges(new Map());
    setNamesakes(undefined);
    const now = (await call('listSubjects', { caseId })).find(({ faceIds }) => faceIds.includes(faceId))!.faceIds;
    return now.length === probes.length && probes.every(({ id }) => now.includes(id))
      ? 'Saved.'
      : startSearch(probe.id, galleryId);
  }

  async function save({ text }: Fields): Promise<string | void> {
    if (!text('name').trim()) throw new Error('Give the subject a name or a number.');
    const photos = [...new Set([...own, ...changes.keys()])].filter(isTheirs);
    const named = await edit.save({ name: text('name') }, ({ name = subject! }, seen) =>
      act('nameSubject', { caseId, faceId: probe.id, name, photos, seen: { name: subject, photos: own, ...seen } }),
    );
    const groups = named.apart ? await call('listNamesakes', { caseId }) : [];
    const group = groups.find((each) => each.some(({ id }) => id === named.id));
    return group ? setNamesakes(group) : finish(named.faceIds[0]!);
  }

  if (!subjects) return null;
  if (namesakes) return <NamesakeQuestion group={namesakes} onAnswered={() => finish(own[0]!)} />;
  return (
    <Form action="Save" onSubmit={save}>
      <TextInput name="name" label="Subject" defaultValue={edit.initial.name} data-autofocus />
      <Text size="sm">
        Tick their other ID photos. They are searched together, in a new search. To join a photo that has a name
        already, give this one the same name.
      </Text>
      <GallerySelect label="Gallery" of="id" />
      <div className="column" style={{ flex: 'none', height: 300 }}>
        <PagedList
          aria-label="ID photos"
          count={picked.id.faces}
          rowHeight={140}
          cellWidth={124}
          page={(page) => query('listGalleryFaces', { galleryId: picked.id.id, ...page })}
        >
          {(face) => (
            <>
              <Picture face={face} view="thumbnail" size={108} />
              <Checkbox
                size="xs"
                mt={4}
                label={
                  <Text inherit span display="block" w={84} truncate>
                    {face.subject ?? baseName(face.file)}
                  </Text>
                }
                disabled={
                  face.id === probe.id ||
                  face.undecided ||
                  (face.subjectId !== null && face.subjectId !== probe.subjectId)
                }
                checked={isTheirs(face.id)}
                onChange={() => setChanges(new Map(changes).set(face.id, !isTheirs(face.id)))}
              />
            </>
          )}
        </PagedList>
      </div>
    </Form>
  );
}
