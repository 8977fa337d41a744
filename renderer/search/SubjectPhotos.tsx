import { Checkbox, Text, TextInput } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import type { Search } from '../../app/contract/index.ts';
import { useCase } from '../cases/current.ts';
import { GallerySelect } from '../galleries/GallerySelect.tsx';
import { act, call, query } from '../shared/api.ts';
import { Form, type Fields } from '../shared/Form.tsx';
import { PagedList } from '../shared/PagedList.tsx';
import { fileName, Picture } from '../shared/pictures.tsx';
import { startSearch } from './start.ts';

/** Names the person sought, and says which ID photos are theirs. */
export function SubjectPhotos({ search: { probe, probes, subject, galleryId } }: { search: Search }) {
  const { caseId, picked } = useCase();
  const { data: subjects = [] } = useQuery(query('listSubjects', { caseId }));
  const [changes, setChanges] = useState(new Map<number, boolean>());
  const own = subjects.find(({ name }) => name === subject)?.faceIds ?? [];
  const isTheirs = (id: number): boolean => id === probe.id || (changes.get(id) ?? own.includes(id));

  async function save({ text }: Fields): Promise<string | void> {
    if (!text('name').trim()) throw new Error('Give the subject a name or a number.');
    const faces = [...new Set([probe.id, ...own, ...changes.keys()])];
    for (const faceId of faces.filter((id) => isTheirs(id) || own.includes(id)))
      await call('nameSubject', { caseId, faceId, name: isTheirs(faceId) ? text('name') : '' });
    const now = (await act('listSubjects', { caseId })).find(({ faceIds }) => faceIds.includes(probe.id))!.faceIds;
    return now.length === probes.length && probes.every(({ id }) => now.includes(id))
      ? 'Saved.'
      : startSearch(probe.id, galleryId);
  }

  return (
    <Form action="Save" onSubmit={save}>
      <TextInput name="name" label="Subject" defaultValue={subject ?? ''} data-autofocus />
      <Text size="sm">Tick their other ID photos. They are searched together, in a new search.</Text>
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
                    {fileName(face.file)}
                  </Text>
                }
                disabled={face.id === probe.id || face.undecided}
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
